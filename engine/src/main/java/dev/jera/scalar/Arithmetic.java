package dev.jera.scalar;

import java.util.List;

/**
 * The meaning of every {@link Operator}, for the constant folder and the interpreter. Values are
 * bits as {@link Constant} holds them.
 */
public final class Arithmetic {
  private Arithmetic() {}

  /**
   * The operator's result.
   *
   * @throws ArithmeticException if an integer is divided by zero
   */
  public static Constant apply(Operator operator, Primitive resultType, List<Constant> operands) {
    long a = operands.get(0).bits();
    long b = operands.size() > 1 ? operands.get(1).bits() : 0;
    long c = operands.size() > 2 ? operands.get(2).bits() : 0;
    Primitive type = operands.get(operator.typedOperand()).type();
    return new Constant(resultType, apply(operator, type, resultType, a, b, c));
  }

  /** The same without allocation. Operands beyond the operator's arity are ignored. */
  public static long apply(
      Operator operator, Primitive type, Primitive resultType, long a, long b, long c) {
    return switch (operator) {
      case SELECT -> a != 0 ? b : c;
      case REINTERPRET -> resultType.wrap(a);
      case CONVERT -> convert(type, resultType, a);
      default ->
          type.isFloat()
              ? FloatArithmetic.apply(operator, type, a, b, c)
              : resultType.wrap(integer(operator, type, a, b));
    };
  }

  static long truth(boolean value) {
    return value ? 1 : 0;
  }

  private static long integer(Operator operator, Primitive type, long a, long b) {
    boolean signed = type.isSigned();
    int count = (int) b & (type.bits() == Long.SIZE ? Long.SIZE - 1 : Integer.SIZE - 1);
    return switch (operator) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> signed ? Math.floorDiv(a, b) : Long.divideUnsigned(a, b);
      case MODULO -> signed ? Math.floorMod(a, b) : Long.remainderUnsigned(a, b);
      case QUOTIENT -> signed ? a / b : Long.divideUnsigned(a, b);
      case REMAINDER -> signed ? a % b : Long.remainderUnsigned(a, b);
      case POWER -> power(a, unsigned(type, b));
      case NEGATE -> -a;
      case ABS -> signed && a < 0 ? -a : a;
      case SIGNUM -> signed ? Long.signum(a) : truth(a != 0);
      case MIN -> less(signed, b, a) ? b : a;
      case MAX -> less(signed, a, b) ? b : a;
      case MULTIPLY_HIGH -> multiplyHigh(type, a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NOT -> type == Primitive.BOOL ? a ^ 1 : ~a;
      case SHIFT_LEFT -> a << count;
      case SHIFT_RIGHT -> signed ? a >> count : a >>> count;
      case POPULATION_COUNT -> Long.bitCount(unsigned(type, a));
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(unsigned(type, a)) - Long.SIZE + type.bits();
      case TRAILING_ZEROS -> Math.min(Long.numberOfTrailingZeros(a), type.bits());
      case EQUAL -> truth(a == b);
      case NOT_EQUAL -> truth(a != b);
      case LESS -> truth(less(signed, a, b));
      case LESS_OR_EQUAL -> truth(!less(signed, b, a));
      default -> throw new IllegalArgumentException(operator + " is not defined on " + type);
    };
  }

  private static boolean less(boolean signed, long a, long b) {
    return signed ? a < b : Long.compareUnsigned(a, b) < 0;
  }

  private static long unsigned(Primitive type, long bits) {
    return bits & (-1L >>> (Long.SIZE - type.bits()));
  }

  private static long power(long base, long exponent) {
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }

  private static long multiplyHigh(Primitive type, long a, long b) {
    return switch (type) {
      case I64 -> Math.multiplyHigh(a, b);
      case U64 -> Math.unsignedMultiplyHigh(a, b);
      default -> (a * b) >> type.bits();
    };
  }

  private static long convert(Primitive from, Primitive to, long bits) {
    if (from.isFloat()) {
      double value = from.decode(bits);
      return to.isFloat() ? to.encode(value) : truncate(value, to);
    }
    if (!to.isFloat()) {
      return to == Primitive.BOOL ? truth(bits != 0) : to.wrap(bits);
    }
    // Halving keeps the lost bit sticky, so that the one rounding is still right.
    boolean halved = from == Primitive.U64 && bits < 0;
    long fitted = halved ? (bits >>> 1) | (bits & 1) : bits;
    double rounded = to == Primitive.F64 ? (double) fitted : (double) (float) fitted;
    return to.encode(halved ? 2 * rounded : rounded);
  }

  private static long truncate(double value, Primitive to) {
    if (to == Primitive.BOOL) {
      return truth(value != 0);
    }
    if (!Double.isFinite(value)) {
      return 0;
    }
    return switch (to) {
      case U64 -> value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : (long) value;
      case I64, U32 -> to.wrap((long) value);
      default -> to.wrap((int) value);
    };
  }
}
