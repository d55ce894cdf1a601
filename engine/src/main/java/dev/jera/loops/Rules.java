package dev.jera.loops;

import static dev.jera.loops.Parts.is;

import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Term.Literal;
import dev.jera.imp.Terms;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Optional;

/** Rewrites of one operation whose operands are already simple. Floats are only ever folded. */
final class Rules {
  private final Facts facts;

  Rules(Facts facts) {
    this.facts = facts;
  }

  Term simplify(Apply apply) {
    Operator operator = apply.operator();
    Term a = apply.operands().getFirst();
    Term b = apply.operands().getLast();
    if (Parts.all(apply, Literal.class::isInstance)
        && !(operator.isPartial(apply.type()) && is(b, 0))) {
      return new Literal(
          Arithmetic.apply(
              operator, apply.type(), Lists.map(apply.operands(), x -> ((Literal) x).value())));
    }
    if (operator == Operator.SELECT) {
      return Terms.select(a, apply.operands().get(1), b);
    }
    if (a.type().isFloat()) {
      return apply;
    }
    boolean logical = a.type() == Primitive.BOOL;
    return switch (operator) {
      case ADD -> Terms.add(a, b);
      case SUBTRACT -> a.equals(b) ? Terms.literal(a.type(), 0) : Terms.subtract(a, b);
      case MULTIPLY -> Terms.multiply(a, b);
      case AND -> logical ? Terms.and(a, b) : apply;
      case OR -> logical ? Terms.or(a, b) : apply;
      case DIVIDE, QUOTIENT -> division(apply, Operator.QUOTIENT, a, b);
      case MODULO, REMAINDER ->
          facts.interval(a).isNatural() && facts.proves(a, 1, b)
              ? a
              : division(apply, Operator.REMAINDER, a, b);
      case MIN -> less(a, 0, b).map(holds -> holds ? a : b).orElse(extreme(apply, a, b, b));
      case MAX -> less(a, 0, b).map(holds -> holds ? b : a).orElse(extreme(apply, a, b, a));
      case LESS -> decided(less(a, 1, b), apply);
      case LESS_OR_EQUAL -> decided(less(a, 0, b), apply);
      case EQUAL -> decided(equal(a, b), apply);
      case NOT_EQUAL -> decided(equal(a, b).map(holds -> !holds), apply);
      case CONVERT -> conversion(apply, a);
      default -> apply;
    };
  }

  /** Rounding down is truncation where nothing is negative, and a shift by a power of two. */
  private Term division(Apply apply, Operator truncating, Term a, Term b) {
    boolean naturals = facts.interval(a).isNatural() && facts.interval(b).isNatural();
    boolean floors = apply.operator() != truncating || naturals || a.type().isUnsigned();
    long divisor = Parts.number(b).orElse(0);
    if (floors && divisor > 0 && Long.bitCount(divisor) == 1) {
      return truncating == Operator.REMAINDER
          ? Terms.apply(Operator.AND, a, Terms.literal(a.type(), divisor - 1))
          : Terms.apply(
              Operator.SHIFT_RIGHT,
              a,
              Terms.literal(a.type(), Long.numberOfTrailingZeros(divisor)));
    }
    return naturals ? Terms.apply(truncating, a, b) : apply;
  }

  /** Either operand will do when they may be equal. */
  private Term extreme(Apply apply, Term a, Term b, Term ifReversed) {
    return facts.proves(b, 0, a) ? ifReversed : apply;
  }

  /** A conversion that kept its operand's value need not come before another. */
  private Term conversion(Apply apply, Term operand) {
    if (facts.expand(operand) instanceof Apply inner && inner.operator() == Operator.CONVERT) {
      Term source = inner.operands().getFirst();
      Interval values = facts.interval(source);
      if (source.type().isInteger()
          && inner.type().isInteger()
          && apply.type().isInteger()
          && values.fits(inner.type())) {
        return Terms.convert(apply.type(), source);
      }
    }
    return Terms.convert(apply.type(), operand);
  }

  private Optional<Boolean> less(Term a, long gap, Term b) {
    if (facts.proves(a, gap, b)) {
      return Optional.of(true);
    }
    return facts.proves(b, 1 - gap, a) ? Optional.of(false) : Optional.empty();
  }

  private Optional<Boolean> equal(Term a, Term b) {
    if (a.equals(b)) {
      return Optional.of(true);
    }
    return facts.proves(a, 1, b) || facts.proves(b, 1, a) ? Optional.of(false) : Optional.empty();
  }

  private static Term decided(Optional<Boolean> outcome, Apply otherwise) {
    return outcome.<Term>map(holds -> new Literal(Constant.of(holds))).orElse(otherwise);
  }
}
