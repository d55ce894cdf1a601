package dev.jera.jit;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The operations that reach a back end, and operands that find their edges. */
public final class Samples {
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

  /** Tests one operator, on operands of a type. */
  public interface Case {
    void test(Operator operator, Primitive type, Primitive result);
  }

  private Samples() {}

  public static void eachOperation(Case each) {
    for (Primitive type : Primitive.values()) {
      List<String> own =
          type == Primitive.BOOL
              ? LOGICAL
              : type.isFloat()
                  ? Lists.concat(NUMERIC, List.of("FMA", "SQRT"))
                  : Lists.concat(NUMERIC, Lists.concat(LOGICAL, WHOLE));
      for (String name : type == Primitive.F16 ? List.<String>of() : Lists.concat(SHARED, own)) {
        Operator operator = Operator.valueOf(name);
        each.test(operator, type, operator.resultType(type));
      }
      for (Primitive to : Primitive.values()) {
        boolean half = type == Primitive.F16 || to == Primitive.F16;
        if (!half || type == Primitive.F32 || to == Primitive.F32) {
          each.test(Operator.CONVERT, type, to);
        }
        if (type.bytes() == to.bytes() && type != Primitive.BOOL && to != Primitive.BOOL) {
          each.test(Operator.REINTERPRET, type, to);
        }
      }
    }
  }

  /** As bits. The first are small, so that they fill a vector that can take a fast path. */
  public static List<Long> of(Primitive type) {
    if (type == Primitive.BOOL) {
      return List.of(0L, 1L);
    }
    long sign = 1L << (type.bits() - 1);
    List<Long> bits =
        new ArrayList<>(
            List.of(
                0L,
                1L,
                2L,
                7L,
                33L,
                100L,
                65537L,
                0x7fff_ffffL,
                0xffff_fffeL,
                -1L,
                -7L,
                sign,
                sign - 1));
    // Just above a tie between two f32s, by less than an f64 can tell.
    bits.add((1L << 60) + (1L << 36) + 1);
    new Random(1).longs(8).forEach(bits::add);
    if (type.isFloat()) {
      for (double value : new double[] {-1.5, 300.7, 3e9, -3e9, 1e19, 1e30, 1 / 0.0, -1 / 0.0}) {
        bits.add(Constant.ofFloat(type, value).bits());
      }
    }
    return Lists.map(bits, value -> new Constant(type, value).bits());
  }
}
