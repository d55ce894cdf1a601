package dev.jera.jit.emit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Every operator at every type means in bytecode what it means in the interpreter. */
public class OperationsTest {
  private static final List<String> SHARED =
      List.of("MIN", "MAX", "EQUAL", "NOT_EQUAL", "LESS", "LESS_OR_EQUAL");
  private static final List<String> LOGICAL = List.of("AND", "OR", "XOR", "NOT");
  private static final List<String> NUMERIC =
      List.of("ADD", "SUBTRACT", "MULTIPLY", "DIVIDE", "NEGATE", "ABS");
  private static final List<String> WHOLE =
      List.of(
          "MODULO",
          "QUOTIENT",
          "REMAINDER",
          "MULTIPLY_HIGH",
          "SHIFT_LEFT",
          "SHIFT_RIGHT",
          "POPULATION_COUNT",
          "LEADING_ZEROS",
          "TRAILING_ZEROS");

  private final Assembly assembly = new Assembly();

  /** Replaces the first of three operands with the result. */
  public interface Step {
    void run(long[] words);
  }

  @Test
  void operators() {
    for (Primitive type : Primitive.values()) {
      List<String> own =
          type == Primitive.BOOL
              ? LOGICAL
              : type.isFloat()
                  ? Lists.concat(NUMERIC, List.of("FMA", "SQRT"))
                  : Lists.concat(NUMERIC, Lists.concat(LOGICAL, WHOLE));
      for (String name : type == Primitive.F16 ? List.<String>of() : Lists.concat(SHARED, own)) {
        Operator operator = Operator.valueOf(name);
        compare(operator, type, operator.resultType(type));
      }
    }
  }

  @Test
  void conversions() {
    for (Primitive from : Primitive.values()) {
      for (Primitive to : Primitive.values()) {
        boolean half = from == Primitive.F16 || to == Primitive.F16;
        if (!half || from == Primitive.F32 || to == Primitive.F32) {
          compare(Operator.CONVERT, from, to);
        }
        if (from.bytes() == to.bytes() && from != Primitive.BOOL && to != Primitive.BOOL) {
          compare(Operator.REINTERPRET, from, to);
        }
      }
    }
  }

  private void compare(Operator operator, Primitive type, Primitive result) {
    MethodBuilder<Step> method = assembly.method("step", Step.class);
    Expression words = method.parameter(0);
    List<Expression> operands =
        Lists.tabulate(
            operator.arity(), i -> Scalars.fromBits(type, words.element(Expression.of(i))));
    Expression value = Operations.apply(operator, type, result, operands);
    method.setElement(words, Expression.of(0), Scalars.toWord(result, value));
    Step step = method.load();
    List<Long> samples = samples(type);
    for (long a : samples) {
      for (long b : operator.arity() == 1 ? List.of(1L) : samples) {
        if (b != 0 || !operator.isPartial(type)) {
          long[] actual = {a, b, a};
          step.run(actual);
          long expected = Arithmetic.apply(operator, type, result, a, b, a);
          if (!isNaN(result, expected) || !isNaN(result, actual[0])) {
            assertEquals(
                expected, actual[0], () -> List.of(operator, type, result, a, b).toString());
          }
        }
      }
    }
  }

  private static boolean isNaN(Primitive type, long bits) {
    return type.isFloat() && Double.isNaN(new Constant(type, bits).asDouble());
  }

  private static List<Long> samples(Primitive type) {
    if (type == Primitive.BOOL) {
      return List.of(0L, 1L);
    }
    long sign = 1L << (type.bits() - 1);
    List<Long> bits = new ArrayList<>(List.of(0L, 1L, -1L, 7L, -7L, 33L, sign, sign - 1));
    new Random(1).longs(12).forEach(bits::add);
    if (type.isFloat()) {
      for (double value : new double[] {-1.5, 300.7, 3e9, -3e9, 1e19, 1e30, 1 / 0.0, -1 / 0.0}) {
        bits.add(Constant.ofFloat(type, value).bits());
      }
    }
    return Lists.map(bits, value -> new Constant(type, value).bits());
  }
}
