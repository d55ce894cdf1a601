package dev.jera.optimise.simplify;

import static dev.jera.optimise.analysis.Statements.is;
import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.NEGATE;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Equations on floats that are exact, for signed zeros, infinities and NaN too. */
record FloatRules(Scalars scalars) {
  /** Powers of two up to this one have reciprocals in every format. */
  private static final int SAFE_EXPONENT = 14;

  @Nullable Atom apply(Operation operation, Atom a, Atom b) {
    return switch (operation.operator()) {
      case ADD -> sum(a, b);
      case SUBTRACT -> is(b, 0) ? a : withNegated(ADD, a, b);
      case MULTIPLY -> is(b, 1) ? a : is(b, -1) ? scalars.apply(NEGATE, a) : null;
      case DIVIDE -> quotient(a, b);
      case NEGATE -> negated(a);
      case POWER -> is(b, 1) ? a : is(b, 2) ? scalars.apply(MULTIPLY, a, a) : null;
      default -> null;
    };
  }

  /** {@code x + -y = x - y}. Adding zero is not idle: it changes a negative zero. */
  private @Nullable Atom sum(Atom a, Atom b) {
    Atom difference = withNegated(SUBTRACT, a, b);
    return difference == null ? withNegated(SUBTRACT, b, a) : difference;
  }

  private @Nullable Atom withNegated(Operator operator, Atom a, Atom b) {
    Atom positive = negated(b);
    return positive == null ? null : scalars.apply(operator, a, positive);
  }

  /** {@code x / 4 = x * 0.25}, for a power of two whose reciprocal is exact. */
  private @Nullable Atom quotient(Atom a, Atom b) {
    if (!(b instanceof Literal(Constant constant))) {
      return null;
    }
    double divisor = constant.asDouble();
    int exponent = Math.getExponent(divisor);
    int limit = a.primitive() == Primitive.F16 ? SAFE_EXPONENT : -Float.MIN_EXPONENT;
    return Math.abs(exponent) <= limit && Math.abs(divisor) == Math.scalb(1.0, exponent)
        ? scalars.apply(MULTIPLY, a, Atom.of(Constant.ofFloat(a.primitive(), 1 / divisor)))
        : null;
  }

  private @Nullable Atom negated(Atom atom) {
    List<Atom> inner = scalars.scopes.operands(NEGATE, atom);
    return inner.isEmpty() ? null : inner.getFirst();
  }
}
