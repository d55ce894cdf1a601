package dev.jera.core;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.NEGATE;
import static dev.jera.scalar.Operator.POWER;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.core.Expression.Prefix;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

final class VerifierTest {
  private static final Type NUMBER = Type.of(Primitive.I64);

  private final Builder out = new Builder();
  private final Variable n = new Variable("n", NUMBER);

  private CoreProgram program(Supplier<Atom> action) {
    Body body = out.body(() -> List.of(action.get()));
    var result = new Variable("result", body.results().getFirst().type());
    var main = new Definition("main", Definition.Kind.ENTRY, List.of(n), List.of(result), body);
    return new CoreProgram(List.of(main), List.of());
  }

  private static void assertBreaks(String rule, Stage stage, CoreProgram program) {
    String message =
        assertThrows(IllegalStateException.class, () -> Verifier.verify(program, stage))
            .getMessage();
    assertTrue(message.contains(rule), message);
  }

  private Variable prefix(Variable index, Atom value, Atom neutral) {
    Lambda add =
        out.lambda(List.of(NUMBER, NUMBER), x -> List.of(out.apply(ADD, x.get(0), x.get(1))));
    return out.let(
        "sum",
        NUMBER,
        new Prefix(index, new Combiner(add, List.of(neutral), true), List.of(value)));
  }

  private CoreProgram map(Function<Variable, Atom> element) {
    return program(() -> out.tabulate(n, i -> List.of(element.apply(i))).getFirst());
  }

  @Test
  void acceptsAndPrintsAScan() {
    CoreProgram scan = map(i -> prefix(i, i, Atom.of(0)));
    assertDoesNotThrow(() -> Verifier.verify(scan, Stage.DIFFERENTIATED));
    assertEquals(
        """
        entry main(n_0: i64): result_1: [n_0]i64
          each_2: [n_0]i64 = parallel i_3 < n_0
            sum_4: i64 = prefix(i_3) along i_3
              from(0i64) commutative \\x_5: i64, x_6: i64
                t_7: i64 = add(x_5, x_6)
                yield t_7
            collect sum_4
          yield each_2
        """,
        Printer.print(scan));
  }

  @Test
  void refusesAVariableOutsideItsScope() {
    assertBreaks(
        "not in scope",
        Stage.ELABORATED,
        program(() -> out.body(() -> List.of(out.apply(NEGATE, n))).results().getFirst()));
  }

  @Test
  void printsTheStatementWithTheWrongTypes() {
    assertBreaks("add(i_1, true)", Stage.ELABORATED, map(i -> out.apply(ADD, i, Atom.of(true))));
  }

  @Test
  void keepsPrefixesApartAndTheirCombinersInvariant() {
    assertBreaks("depends on another", Stage.ELABORATED, map(i -> prefix(i, prefix(i, i, n), n)));
    assertBreaks("its parallel binds", Stage.ELABORATED, map(i -> prefix(i, i, i)));
  }

  @Test
  void enforcesTheStage() {
    assertBreaks("level is open", Stage.EXTRACTED, map(i -> i));
    assertBreaks("back ends lack", Stage.EXPANDED, program(() -> out.apply(POWER, n, n)));
  }
}
