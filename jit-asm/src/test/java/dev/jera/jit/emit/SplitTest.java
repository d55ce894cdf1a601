package dev.jera.jit.emit;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Term;
import dev.jera.jit.Programs;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SplitTest extends Programs {
  private static final int MANY = 3000;
  private static final long SUM_OF_FACTORS = (long) MANY * (MANY - 1) / 2;

  @Test
  void manyValuesAreLiveAcrossALoop() {
    Supplier<Term> body =
        () -> {
          List<Local> state = multiples(a);
          code.repeat(ZERO, b, _ -> state.forEach(local -> code.assign(local, add(local, ONE))));
          return sum(state);
        };
    assertEquals(5 * SUM_OF_FACTORS + 7L * MANY, compile(1, body).applyAsLong(5, 7));
    assertMethodsAreSmall(body);
  }

  @Test
  void aKernelHasManyParameters() {
    Supplier<Term> body =
        () -> {
          List<Local> values = multiples(a);
          Pointer cells = code.allocate("cells", Primitive.I64, List.of(b));
          launch(b, Span.NONE, i -> code.store(cells, i, add(i, sum(values))));
          return new Term.Load(cells, literal(99));
        };
    assertEquals(3 * SUM_OF_FACTORS + 99, compile(4, body).applyAsLong(3, 100));
    assertMethodsAreSmall(body);
  }

  @Test
  void aProcedureHasManyParametersAndResults() {
    List<Local> parameters = Lists.tabulate(MANY, _ -> new Local("p", Primitive.I64));
    helpers.add(
        new Procedure(
            "reverse", List.copyOf(parameters), List.copyOf(parameters.reversed()), List.of()));
    Supplier<Term> body =
        () -> {
          List<Local> results = Lists.tabulate(MANY, _ -> new Local("r", Primitive.I64));
          code.emit(new Code.Call("reverse", List.copyOf(multiples(a)), List.copyOf(results)));
          return add(results.getFirst(), sum(results));
        };
    assertEquals(2 * (SUM_OF_FACTORS + MANY - 1), compile(1, body).applyAsLong(2, 0));
    assertMethodsAreSmall(body);
  }

  private List<Local> multiples(Term value) {
    return Lists.tabulate(MANY, i -> code.local("multiple", multiply(value, literal(i))));
  }

  private Term sum(List<Local> values) {
    return values.stream().reduce(code.local("sum", ZERO), (x, y) -> code.local("sum", add(x, y)));
  }

  /** The text has a line for each instruction, and they take under three bytes on average. */
  private void assertMethodsAreSmall(Supplier<Term> body) {
    String text = machine(1).stages(program(body)).get("bytecode").get();
    for (String method : text.split("MAXSTACK", -1)) {
      assertTrue(method.lines().count() < MethodBuilder.LIMIT / 2);
    }
  }
}
