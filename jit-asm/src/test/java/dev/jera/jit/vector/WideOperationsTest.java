package dev.jera.jit.vector;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.literal;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.Programs;
import dev.jera.jit.Samples;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.runtime.Settings;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operator at every type means in lanes what it means in the interpreter, on any machine. */
class WideOperationsTest extends Programs {
  @AfterEach
  void restoreMachine() {
    System.clearProperty(VectorKernel.BYTES_PROPERTY);
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void operations(int vectorBytes) {
    System.setProperty(VectorKernel.BYTES_PROPERTY, "" + vectorBytes);
    Samples.eachOperation(this::compare);
  }

  private void compare(Operator operator, Primitive type, Primitive result) {
    List<Constant> left = new ArrayList<>();
    List<Constant> right = new ArrayList<>();
    List<Long> samples = Samples.of(type);
    for (long x : samples) {
      for (long y : samples) {
        if (y != 0 || !operator.isPartial(type)) {
          left.add(new Constant(type, x));
          right.add(new Constant(type, y));
        }
      }
    }
    while (left.size() < Long.SIZE) {
      left.addAll(List.copyOf(left));
      right.addAll(List.copyOf(right));
    }
    List<Constant> expected =
        Lists.zip(
            left,
            right,
            (Constant x, Constant y) ->
                Arithmetic.apply(operator, result, List.of(x, y, x).subList(0, operator.arity())));
    long wrong =
        compile(
                1,
                Settings.Vectors.ALWAYS,
                () -> lastMismatch(operator, table(left), table(right), expected))
            .applyAsLong(left.size(), 0);
    assertEquals(
        -1,
        wrong,
        () -> List.of(operator, result, left.get((int) wrong), right.get((int) wrong)).toString());
  }

  private Term lastMismatch(
      Operator operator, Pointer left, Pointer right, List<Constant> expected) {
    Pointer wanted = table(expected);
    Pointer actual = code.allocate("actual", wanted.element(), List.of(a));
    launch(
        a,
        Span.NONE,
        1,
        i -> {
          List<Term> operands =
              List.of(new Term.Load(left, i), new Term.Load(right, i), new Term.Load(left, i));
          code.store(
              actual,
              i,
              new Term.Apply(operator, actual.element(), operands.subList(0, operator.arity())));
        });
    Local wrong = code.local("wrong", literal(-1));
    code.repeat(
        ZERO,
        a,
        i ->
            code.when(
                differ(new Term.Load(wanted, i), new Term.Load(actual, i)),
                () -> code.assign(wrong, i)));
    return wrong;
  }

  /** All NaNs are alike, but zeros are not. */
  private static Term differ(Term x, Term y) {
    if (!x.type().isFloat()) {
      return Terms.apply(Operator.NOT_EQUAL, x, y);
    }
    Primitive bits = Shape.integerLike(x.type());
    Term numbers = Terms.or(isNumber(x), isNumber(y));
    return Terms.and(
        numbers,
        differ(
            new Term.Apply(Operator.REINTERPRET, bits, List.of(x)),
            new Term.Apply(Operator.REINTERPRET, bits, List.of(y))));
  }

  private static Term isNumber(Term x) {
    Term wide = x.type() == Primitive.F16 ? Terms.convert(Primitive.F32, x) : x;
    return Terms.equal(wide, wide);
  }

  private Pointer table(List<Constant> elements) {
    var pointer = new Pointer("table", elements.getFirst().type());
    code.emit(new Code.Table(pointer, elements));
    return pointer;
  }
}
