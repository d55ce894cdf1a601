package dev.jera.scalar;

import java.util.Locale;

/**
 * A scalar operation. Its operands have one type, unless said, and that type decides between
 * signed, unsigned and floating-point behaviour. Integers wrap. Every operation is total, except
 * that integer division and remainder need a check against dividing by zero first, and integer
 * power one against a negative exponent. {@link Arithmetic} gives the meanings.
 */
public enum Operator {
  ADD(2),
  SUBTRACT(2),
  MULTIPLY(2),
  /** On integers, rounds towards negative infinity. */
  DIVIDE(2),
  /** On integers, has the sign of the divisor; on floats, that of the dividend. */
  MODULO(2),
  /** Integer division that rounds towards zero. */
  QUOTIENT(2),
  /** Integer remainder with the sign of the dividend. */
  REMAINDER(2),
  POWER(2),
  NEGATE(1),
  ABS(1),
  SIGNUM(1),
  /** On floats, ignores a NaN operand. Either zero may stand for both. */
  MIN(2),
  /** On floats, ignores a NaN operand. Either zero may stand for both. */
  MAX(2),
  /** {@code a * b + c} with one rounding. */
  FMA(3),
  /** The upper half of the double-width product. */
  MULTIPLY_HIGH(2),

  /** Bitwise, or logical on {@code bool}; so are the next three. */
  AND(2),
  OR(2),
  XOR(2),
  NOT(1),
  /** The count is taken modulo 64 for 64-bit types and modulo 32 for the others. */
  SHIFT_LEFT(2),
  /** Arithmetic on signed types and logical on unsigned ones, with counts as above. */
  SHIFT_RIGHT(2),
  /** Gives an {@code i32}, as do the next two. */
  POPULATION_COUNT(1),
  LEADING_ZEROS(1),
  TRAILING_ZEROS(1),

  EQUAL(2),
  NOT_EQUAL(2),
  LESS(2),
  LESS_OR_EQUAL(2),
  /** A {@code bool}, then the value if it holds, then the value if it does not. */
  SELECT(3),

  /**
   * To the result type. Anything but zero is a true {@code bool}. Floats truncate to integers,
   * where NaN and the infinities give 0, a negative value wraps into an unsigned type, and any
   * other that does not fit gives an unspecified number.
   */
  CONVERT(1),
  /** The same bits as the result type, which is equally wide. */
  REINTERPRET(1),

  /** The last of the basic operations. */
  SQRT(1),
  FLOOR(1),
  CEIL(1),
  TRUNCATE(1),
  /** To the nearest integer, ties to even. */
  ROUND(1),
  COPY_SIGN(2),
  NEXT_AFTER(2),
  /** Scales a float by two to the power of an {@code i32}. */
  LDEXP(2),
  CBRT(1),
  HYPOT(2),
  EXP(1),
  LOG(1),
  LOG2(1),
  LOG10(1),
  LOG1P(1),
  SIN(1),
  COS(1),
  TAN(1),
  ASIN(1),
  ACOS(1),
  ATAN(1),
  ATAN2(2),
  SINH(1),
  COSH(1),
  TANH(1),
  ASINH(1),
  ACOSH(1),
  ATANH(1),
  GAMMA(1),
  LGAMMA(1),
  ERF(1),
  ERFC(1);

  private final int arity;

  Operator(int arity) {
    this.arity = arity;
  }

  public int arity() {
    return arity;
  }

  /** The result's type, given that of the operand at {@link #typedOperand}. Not for conversions. */
  public Primitive resultType(Primitive operand) {
    return switch (this) {
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL -> Primitive.BOOL;
      case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> Primitive.I32;
      case CONVERT, REINTERPRET -> throw new IllegalStateException(this + " names its own type");
      default -> operand;
    };
  }

  /** The position of the operand whose type the operation works at. */
  public int typedOperand() {
    return this == SELECT ? 1 : 0;
  }

  /**
   * Whether the operation is undefined for some operands of the type, so must stay behind its
   * check.
   */
  public boolean isPartial(Primitive type) {
    return switch (this) {
      case DIVIDE, MODULO, QUOTIENT, REMAINDER, POWER -> type.isInteger();
      default -> false;
    };
  }

  /** Whether the operator is defined on the type. */
  public boolean accepts(Primitive type) {
    return switch (this) {
      case MIN, MAX, EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, SELECT, CONVERT, REINTERPRET -> true;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, NEGATE, ABS, SIGNUM ->
          type != Primitive.BOOL;
      case AND, OR, XOR, NOT -> !type.isFloat();
      case QUOTIENT, REMAINDER, MULTIPLY_HIGH, SHIFT_LEFT, SHIFT_RIGHT -> type.isInteger();
      case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> type.isInteger();
      default -> type.isFloat();
    };
  }

  /** Whether a reduction by it may take its values in any order, apart from rounding. */
  public boolean reducesInAnyOrder() {
    return switch (this) {
      case ADD, MULTIPLY, MIN, MAX, AND, OR, XOR -> true;
      default -> false;
    };
  }

  /** Whether back ends implement the operation. The others are expanded in terms of these. */
  public boolean isBasic(Primitive type, Primitive resultType) {
    if (type == Primitive.F16 || resultType == Primitive.F16) {
      boolean single = type == Primitive.F32 || resultType == Primitive.F32;
      return this == SELECT || this == REINTERPRET || (this == CONVERT && single);
    }
    return switch (this) {
      case POWER, SIGNUM -> false;
      case MODULO -> type.isInteger();
      default -> compareTo(SQRT) <= 0;
    };
  }

  /** Whether GPUs have hardware for the operation, though it is not basic. */
  public boolean isNativeOnGrid(Primitive type) {
    return this == EXP && type == Primitive.F32;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
