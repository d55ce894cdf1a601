package dev.jera.optimise.simplify;

import static dev.jera.optimise.analysis.Statements.is;
import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.NEGATE;
import static dev.jera.scalar.Operator.SHIFT_RIGHT;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Variable;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Equations on integers. They hold when numbers wrap. */
record IntegerRules(Scalars scalars) {
  /** How many definitions are opened in search of terms that cancel. */
  private static final int LOOKBACK = 5;

  @Nullable Atom apply(Operation operation, Atom a, Atom b) {
    Facts facts = scalars.facts;
    Atom zero = Atom.of(a.primitive(), 0);
    return switch (operation.operator()) {
      case ADD, SUBTRACT, NEGATE -> sum(operation, a, b);
      case MULTIPLY -> product(a, b);
      case DIVIDE, QUOTIENT -> quotient(operation.operator(), a, b);
      case MODULO, REMAINDER -> remainder(operation.operator(), a, b);
      case POWER -> power(a, b);
      case MIN -> facts.proves(a, 0, b) ? a : facts.proves(b, 0, a) ? b : null;
      case MAX -> facts.proves(a, 0, b) ? b : facts.proves(b, 0, a) ? a : null;
      case ABS -> facts.isNatural(a) ? a : null;
      case AND -> a.equals(b) || is(b, -1) || maskKeeps(a, b) ? a : null;
      case OR -> a.equals(b) || is(b, 0) ? a : null;
      case XOR -> a.equals(b) ? zero : is(b, 0) ? a : null;
      case SHIFT_LEFT, SHIFT_RIGHT -> is(b, 0) || is(a, 0) ? a : null;
      default -> null;
    };
  }

  /** {@code (x + 1) + 2 = x + 3}, {@code (x + y) - y = x}, {@code x + -1 = x - 1} and the like. */
  private @Nullable Atom sum(Operation operation, Atom a, Atom b) {
    Linear simplest = null;
    Linear form = Linear.of(operation);
    for (int step = 0; form != null && step < LOOKBACK; step++) {
      if (form.terms().isEmpty()) {
        return Atom.of(operation.type(), form.constant());
      }
      Linear.Term latest = form.latest(scalars.scopes);
      if (form.terms().size() == 1 && Math.abs(latest.factor()) == 1) {
        simplest = form;
      }
      form =
          scalars.scopes.definition(latest.variable()) instanceof Operation inner
                  && inner.operator() != Operator.CONVERT
              ? form.substitute(latest, Linear.of(inner))
              : null;
    }
    if (simplest == null) {
      return null;
    }
    Variable x = simplest.terms().getFirst().variable();
    long offset = simplest.constant();
    Atom distance = Atom.of(operation.type(), Math.abs(offset));
    Interval room = Interval.of(operation.type());
    if (Math.abs(offset) > room.high() / 2) {
      return null;
    }
    if (simplest.terms().getFirst().factor() < 0) {
      return x.equals(b) || offset < 0 ? null : scalars.apply(SUBTRACT, distance, x);
    }
    Operator operator = offset < 0 ? SUBTRACT : ADD;
    if (offset == 0) {
      return x;
    }
    return operator == operation.operator() && x.equals(a) && distance.equals(b)
        ? null
        : scalars.apply(operator, x, distance);
  }

  /** {@code x * 1 = x}, {@code x * -1 = -x}, {@code (x * 2) * 3 = x * 6}. */
  private @Nullable Atom product(Atom a, Atom b) {
    if (is(b, 0) || is(b, 1)) {
      return is(b, 0) ? b : a;
    }
    if (is(b, -1)) {
      return scalars.apply(NEGATE, a);
    }
    List<Atom> inner = scalars.scopes.operands(MULTIPLY, a);
    return b instanceof Literal && !inner.isEmpty() && inner.getLast() instanceof Literal
        ? scalars.apply(MULTIPLY, inner.getFirst(), scalars.apply(MULTIPLY, inner.getLast(), b))
        : null;
  }

  /** Rounding down by a power of two is a shift. Natural numbers round down either way. */
  private @Nullable Atom quotient(Operator operator, Atom a, Atom b) {
    if (is(b, 1)) {
      return a;
    }
    if (is(b, -1) && a.primitive().isSigned()) {
      return scalars.apply(NEGATE, a);
    }
    int shift = exponent(b);
    if (shift > 0 && (operator == Operator.DIVIDE || isUnsigned(a))) {
      return scalars.apply(SHIFT_RIGHT, a, Atom.of(a.primitive(), shift));
    }
    return operator == Operator.DIVIDE && isUnsigned(a) && isUnsigned(b)
        ? scalars.apply(Operator.QUOTIENT, a, b)
        : null;
  }

  /** {@code i % n = i} for an index, and the counterparts of the rules for quotients. */
  private @Nullable Atom remainder(Operator operator, Atom a, Atom b) {
    if (scalars.facts.isIndex(a, b)) {
      return a;
    }
    int shift = exponent(b);
    if (shift >= 0 && (operator == Operator.MODULO || isUnsigned(a))) {
      return scalars.apply(AND, a, Atom.of(a.primitive(), (1L << shift) - 1));
    }
    return operator == Operator.MODULO && isUnsigned(a) && isUnsigned(b)
        ? scalars.apply(Operator.REMAINDER, a, b)
        : null;
  }

  /** Small powers are products, and a power of two that fits is a shift. */
  private @Nullable Atom power(Atom a, Atom b) {
    Atom one = Atom.of(a.primitive(), 1);
    if (is(b, 0) || is(b, 1)) {
      return is(b, 0) ? one : a;
    }
    if (is(b, 2)) {
      return scalars.apply(MULTIPLY, a, a);
    }
    if (!is(a, 2)) {
      return null;
    }
    Atom fits = scalars.apply(Operator.LESS, b, Atom.of(b.primitive(), b.primitive().bits()));
    Atom shifted = scalars.apply(Operator.SHIFT_LEFT, one, b);
    return scalars.apply(Operator.SELECT, fits, shifted, Atom.of(a.primitive(), 0));
  }

  private boolean maskKeeps(Atom value, Atom mask) {
    Interval held = scalars.facts.interval(value);
    return mask instanceof Literal(Constant bits)
        && Long.bitCount(bits.bits() + 1) == 1
        && held.isNatural()
        && held.high() <= bits.bits();
  }

  private boolean isUnsigned(Atom atom) {
    return atom.primitive().isUnsigned() || scalars.facts.isNatural(atom);
  }

  /** The exponent if the atom is a positive power of two, or else -1. */
  private static int exponent(Atom atom) {
    return atom instanceof Literal(Constant value)
            && value.bits() > 0
            && Long.bitCount(value.bits()) == 1
        ? Long.numberOfTrailingZeros(value.bits())
        : -1;
  }
}
