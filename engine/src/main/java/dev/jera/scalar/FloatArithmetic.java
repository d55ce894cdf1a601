package dev.jera.scalar;

import static dev.jera.scalar.Arithmetic.truth;

/**
 * Operators on floats. The narrower types compute in {@code double} and round once more, which for
 * the basic operations gives the correctly rounded result.
 */
final class FloatArithmetic {
  private static final double LOG_2 = StrictMath.log(2);

  /** Above this, {@code x * x + 1} is {@code x * x}. */
  private static final double HUGE = 0x1p28;

  private FloatArithmetic() {}

  static long apply(Operator operator, Primitive type, long a, long b, long c) {
    double x = type.decode(a);
    double y = type.decode(b);
    long sign = 1L << (type.bits() - 1);
    return switch (operator) {
      case ADD -> type.encode(x + y);
      case SUBTRACT -> type.encode(x - y);
      case MULTIPLY -> type.encode(x * y);
      case DIVIDE -> type.encode(x / y);
      case EQUAL -> truth(x == y);
      case NOT_EQUAL -> truth(x != y);
      case LESS -> truth(x < y);
      case LESS_OR_EQUAL -> truth(x <= y);
      case MIN -> y < x || Double.isNaN(x) ? b : a;
      case MAX -> y > x || Double.isNaN(x) ? b : a;
      case NEGATE -> a ^ sign;
      case ABS -> a & ~sign;
      case COPY_SIGN -> (a & ~sign) | (b & sign);
      case LDEXP -> type.encode(Math.scalb(x, (int) b));
      case NEXT_AFTER -> {
        if (x == y || Double.isNaN(x) || Double.isNaN(y)) {
          yield Double.isNaN(x) ? a : b;
        }
        yield x == 0 ? (b & sign) | 1 : a + ((x < y) == (x > 0) ? 1 : -1);
      }
      case FMA ->
          type.encode(
              type == Primitive.F64
                  ? Math.fma(x, y, type.decode(c))
                  : Math.fma((float) x, (float) y, (float) type.decode(c)));
      default -> type.encode(function(operator, x, y));
    };
  }

  private static double function(Operator operator, double x, double y) {
    return switch (operator) {
      case MODULO -> x % y;
      case POWER -> power(x, y);
      case SIGNUM -> x == 0 ? 0 : Math.signum(x);
      case SQRT -> Math.sqrt(x);
      case FLOOR -> Math.floor(x);
      case CEIL -> Math.ceil(x);
      case TRUNCATE -> x < 0 ? Math.ceil(x) : Math.floor(x);
      case ROUND -> Math.rint(x);
      case CBRT -> StrictMath.cbrt(x);
      case HYPOT -> StrictMath.hypot(x, y);
      case EXP -> StrictMath.exp(x);
      case LOG -> StrictMath.log(x);
      case LOG2 -> log2(x);
      case LOG10 -> StrictMath.log10(x);
      case LOG1P -> StrictMath.log1p(x);
      case SIN -> StrictMath.sin(x);
      case COS -> StrictMath.cos(x);
      case TAN -> StrictMath.tan(x);
      case ASIN -> StrictMath.asin(x);
      case ACOS -> StrictMath.acos(x);
      case ATAN -> StrictMath.atan(x);
      case ATAN2 -> StrictMath.atan2(x, y);
      case SINH -> StrictMath.sinh(x);
      case COSH -> StrictMath.cosh(x);
      case TANH -> StrictMath.tanh(x);
      case ASINH -> Math.copySign(asinh(Math.abs(x)), x);
      case ACOSH -> acosh(x);
      case ATANH -> Math.copySign(StrictMath.log1p(2 * Math.abs(x) / (1 - Math.abs(x))) / 2, x);
      case GAMMA -> SpecialFunctions.gamma(x);
      case LGAMMA -> SpecialFunctions.logGamma(x);
      case ERF -> SpecialFunctions.erf(x);
      case ERFC -> SpecialFunctions.erfc(x);
      default -> throw new IllegalArgumentException(operator + " is not defined on floats");
    };
  }

  /** As IEEE 754 has it; Java gives NaN in these cases. */
  private static double power(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
  }

  /** Takes out the exponent first, so that powers of two are exact. */
  private static double log2(double x) {
    if (x > 0 && x < Double.MIN_NORMAL) {
      return log2(x * 0x1p64) - 64;
    }
    int exponent = Math.getExponent(x) + (x < 1 ? 1 : 0);
    return exponent + StrictMath.log(Math.scalb(x, -exponent)) / LOG_2;
  }

  private static double asinh(double x) {
    return x > HUGE
        ? StrictMath.log(x) + LOG_2
        : StrictMath.log1p(x + x * x / (1 + Math.sqrt(1 + x * x)));
  }

  private static double acosh(double x) {
    if (x < 1) {
      return Double.NaN;
    }
    return x > HUGE
        ? StrictMath.log(x) + LOG_2
        : StrictMath.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
  }
}
