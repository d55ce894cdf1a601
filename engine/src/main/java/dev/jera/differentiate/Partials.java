package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.COPY_SIGN;
import static dev.jera.scalar.Operator.COS;
import static dev.jera.scalar.Operator.COSH;
import static dev.jera.scalar.Operator.DIVIDE;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.EXP;
import static dev.jera.scalar.Operator.HYPOT;
import static dev.jera.scalar.Operator.LDEXP;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.LESS_OR_EQUAL;
import static dev.jera.scalar.Operator.LOG;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.NEGATE;
import static dev.jera.scalar.Operator.POWER;
import static dev.jera.scalar.Operator.REINTERPRET;
import static dev.jera.scalar.Operator.ROUND;
import static dev.jera.scalar.Operator.SELECT;
import static dev.jera.scalar.Operator.SIGNUM;
import static dev.jera.scalar.Operator.SIN;
import static dev.jera.scalar.Operator.SINH;
import static dev.jera.scalar.Operator.SQRT;
import static dev.jera.scalar.Operator.SUBTRACT;
import static dev.jera.scalar.Operator.TAN;

import dev.jera.core.Atom;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Type;
import dev.jera.optimise.Algebra;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.util.List;

/** The partial derivatives of one scalar operation. Forward and reverse mode share them. */
record Partials(Algebra out, Operation operation, Atom result) {
  /** The terms of the digamma function's series, in powers of {@code 1 / x**2}. */
  private static final double[] DIGAMMA = {
    1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12
  };

  /** From here up, that series is exact to the last place. */
  private static final int ASYMPTOTIC = 10;

  /** Whether the result varies with an operand, other than in steps. */
  static boolean exists(Operation operation, int position) {
    Primitive type = operation.type();
    return switch (operation.operator()) {
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, SIGNUM, FLOOR, CEIL, TRUNCATE, ROUND -> false;
      case AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, QUOTIENT, MULTIPLY_HIGH -> false;
      case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> false;
      case NOT -> type == Primitive.BOOL;
      case CONVERT -> type != Primitive.BOOL;
      case DIVIDE -> type.isFloat();
      case POWER -> position == 0 || type.isFloat();
      case SELECT -> position > 0;
      case COPY_SIGN, NEXT_AFTER -> position == 0;
      default -> true;
    };
  }

  /**
   * A tangent or an adjoint times the partial derivative by one operand.
   *
   * @param type that of the answer, which only conversions and the exponent of {@code ldexp} change
   */
  Atom scale(int position, Atom seed, Primitive type) {
    List<Atom> operands = operation.operands();
    Atom x = operands.getFirst();
    Atom y = operands.getLast();
    boolean first = position == 0;
    return switch (operation.operator()) {
      case ADD, NOT, NEXT_AFTER -> seed;
      case SUBTRACT -> first ? seed : negate(seed);
      case NEGATE -> negate(seed);
      case MULTIPLY -> times(seed, first ? y : x);
      case FMA -> position == 2 ? seed : times(seed, operands.get(1 - position));
      case DIVIDE -> first ? over(seed, y) : negate(times(over(seed, y), result));
      case MODULO, REMAINDER -> first ? seed : times(seed, out.apply(DIVIDE, minus(result, x), y));
      case POWER -> times(seed, first ? byBase(x, y) : byExponent(x));
      case ABS -> times(seed, out.apply(SIGNUM, x));
      case MIN, MAX -> only(first, out.apply(EQUAL, result, x), seed);
      case SELECT -> only(position == 1, x, seed);
      case CONVERT -> out.convert(type, seed);
      case REINTERPRET ->
          out.let("t", Type.of(type), new Operation(REINTERPRET, type, List.of(seed)));
      case COPY_SIGN ->
          times(seed, times(out.apply(SIGNUM, x), out.apply(COPY_SIGN, number(1), y)));
      case LDEXP ->
          first
              ? out.apply(LDEXP, seed, y)
              : out.convert(
                  type,
                  times(
                      out.convert(x.primitive(), seed), times(result, number(StrictMath.log(2)))));
      case SQRT -> over(seed, plus(result, result));
      case CBRT -> over(seed, times(number(3), square(result)));
      case HYPOT -> times(seed, over(first ? x : y, result));
      case EXP -> times(seed, result);
      case LOG -> over(seed, x);
      case LOG2 -> over(seed, times(x, number(StrictMath.log(2))));
      case LOG10 -> over(seed, times(x, number(StrictMath.log(10))));
      case LOG1P -> over(seed, plus(number(1), x));
      case SIN -> times(seed, out.apply(COS, x));
      case COS -> negate(times(seed, out.apply(SIN, x)));
      case TAN -> times(seed, plus(number(1), square(result)));
      case ASIN -> over(seed, out.apply(SQRT, oneLessSquare(x)));
      case ACOS -> negate(over(seed, out.apply(SQRT, oneLessSquare(x))));
      case ATAN -> over(seed, plus(number(1), square(x)));
      case ATAN2 -> times(seed, over(first ? y : negate(x), plus(square(x), square(y))));
      case SINH -> times(seed, out.apply(COSH, x));
      case COSH -> times(seed, out.apply(SINH, x));
      case TANH -> times(seed, oneLessSquare(result));
      case ASINH -> over(seed, out.apply(HYPOT, x, number(1)));
      case ACOSH -> over(seed, out.apply(SQRT, negate(oneLessSquare(x))));
      case ATANH -> over(seed, oneLessSquare(x));
      case GAMMA -> times(seed, times(result, digamma(x)));
      case LGAMMA -> times(seed, digamma(x));
      case ERF -> times(seed, gaussian(x));
      case ERFC -> negate(times(seed, gaussian(x)));
      default -> throw new IllegalArgumentException(operation.operator() + " is a step function");
    };
  }

  /** The seed where the condition is as wanted, and otherwise zero. */
  private Atom only(boolean wanted, Atom condition, Atom seed) {
    Atom zero = number(0);
    return out.apply(SELECT, condition, wanted ? seed : zero, wanted ? zero : seed);
  }

  /** The exponent 0 is not lowered, so that the base 0 gives 0 rather than NaN. */
  private Atom byBase(Atom x, Atom y) {
    if (y.equals(number(2))) {
      return plus(x, x);
    }
    Atom constant = out.apply(EQUAL, y, number(0));
    return times(y, out.apply(POWER, x, only(false, constant, minus(y, number(1)))));
  }

  private Atom byExponent(Atom x) {
    Atom base = out.apply(SELECT, out.apply(LESS_OR_EQUAL, x, number(0)), number(1), x);
    return times(result, out.apply(LOG, base));
  }

  private Atom gaussian(Atom x) {
    return times(number(2 / Math.sqrt(Math.PI)), out.apply(EXP, negate(square(x))));
  }

  private Atom digamma(Atom x) {
    Atom pi = number(Math.PI);
    return out.choose(
            out.apply(LESS, x, number(0)),
            List.of(x.type()),
            () -> {
              Atom reflection = over(pi, out.apply(TAN, times(pi, minus(x, out.apply(ROUND, x)))));
              return List.of(minus(positiveDigamma(minus(number(1), x)), reflection));
            },
            () -> List.of(positiveDigamma(x)))
        .getFirst();
  }

  private Atom positiveDigamma(Atom x) {
    Atom large = plus(x, number(ASYMPTOTIC));
    Atom inverseSquare = square(over(number(1), large));
    Atom series = number(0);
    for (int k = DIGAMMA.length - 1; k >= 0; k--) {
      series = times(plus(series, number(DIGAMMA[k])), inverseSquare);
    }
    Atom value = minus(out.apply(LOG, large), plus(over(number(0.5), large), series));
    for (int k = ASYMPTOTIC - 1; k >= 0; k--) {
      value = minus(value, over(number(1), plus(x, number(k))));
    }
    return value;
  }

  private Atom number(double value) {
    Primitive type = operation.type();
    return type.isFloat() ? Atom.of(Constant.ofFloat(type, value)) : Atom.of(type, (long) value);
  }

  private Atom oneLessSquare(Atom x) {
    return times(minus(number(1), x), plus(number(1), x));
  }

  private Atom square(Atom x) {
    return times(x, x);
  }

  private Atom negate(Atom x) {
    return out.apply(NEGATE, x);
  }

  private Atom plus(Atom x, Atom y) {
    return out.apply(ADD, x, y);
  }

  private Atom minus(Atom x, Atom y) {
    return out.apply(SUBTRACT, x, y);
  }

  private Atom times(Atom x, Atom y) {
    return out.apply(MULTIPLY, x, y);
  }

  private Atom over(Atom x, Atom y) {
    return out.apply(DIVIDE, x, y);
  }
}
