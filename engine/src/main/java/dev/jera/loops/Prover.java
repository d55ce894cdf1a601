package dev.jera.loops;

import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.loops.Parts.Offset;
import java.util.Optional;

/** A short search for a proof that one integer is at most another. */
final class Prover {
  private static final int MOST_STEPS = 48;
  private static final int DEEPEST = 6;

  private final Facts facts;
  private int steps;
  private int depth;

  Prover(Facts facts) {
    this.facts = facts;
  }

  /** Whether {@code value + gap <= limit} in whole numbers. The gap is far from overflow. */
  boolean atMost(Term value, long gap, Term limit) {
    Interval below = facts.interval(value);
    Interval above = facts.interval(limit);
    if (!below.fits(value.type()) || !above.fits(limit.type())) {
      return false;
    }
    if (value.equals(limit)) {
      return gap <= 0;
    }
    long room = above.low() - below.high();
    if (below.high() <= above.low() ? room < 0 || gap <= room : room < 0 && gap <= room) {
      return true;
    }
    if (steps++ > MOST_STEPS || depth == DEEPEST) {
      return false;
    }
    depth++;
    boolean proved =
        byValue(value, gap, limit) || byLimit(value, gap, limit) || byBounds(value, gap, limit);
    depth--;
    return proved;
  }

  private boolean byValue(Term value, long gap, Term limit) {
    if (!(facts.expand(value) instanceof Apply apply)) {
      return false;
    }
    Term first = apply.operands().getFirst();
    Term last = apply.operands().getLast();
    boolean naturals = facts.interval(first).isNatural() && facts.interval(last).isNatural();
    return switch (apply.operator()) {
      case ADD, SUBTRACT ->
          exactOffset(apply)
              .filter(sum -> atMost(sum.base(), gap + sum.amount(), limit))
              .isPresent();
      case MIN -> atMost(first, gap, limit) || atMost(last, gap, limit);
      case MAX -> atMost(first, gap, limit) && atMost(last, gap, limit);
      case SELECT -> atMost(apply.operands().get(1), gap, limit) && atMost(last, gap, limit);
      case MODULO, REMAINDER -> facts.interval(last).isNatural() && atMost(last, gap - 1, limit);
      case DIVIDE, QUOTIENT, SHIFT_RIGHT -> naturals && atMost(first, gap, limit);
      case AND -> facts.interval(last).isNatural() && atMost(last, gap, limit);
      case CONVERT -> keepsValue(apply) && atMost(first, gap, limit);
      default -> false;
    };
  }

  private boolean byLimit(Term value, long gap, Term limit) {
    if (!(facts.expand(limit) instanceof Apply apply)) {
      return false;
    }
    Term first = apply.operands().getFirst();
    Term last = apply.operands().getLast();
    return switch (apply.operator()) {
      case ADD, SUBTRACT ->
          exactOffset(apply)
              .filter(sum -> atMost(value, gap - sum.amount(), sum.base()))
              .isPresent();
      case MIN -> atMost(value, gap, first) && atMost(value, gap, last);
      case MAX -> atMost(value, gap, first) || atMost(value, gap, last);
      case CONVERT -> keepsValue(apply) && atMost(value, gap, first);
      default -> false;
    };
  }

  private boolean byBounds(Term value, long gap, Term limit) {
    for (Facts.Bound bound : facts.bounds(value)) {
      if (atMost(bound.limit(), gap - bound.gap(), limit)) {
        return true;
      }
    }
    return false;
  }

  private Optional<Offset> exactOffset(Apply sum) {
    return Parts.offset(sum)
        .filter(offset -> facts.interval(offset.base()).canAdd(offset.amount(), sum.type()));
  }

  private boolean keepsValue(Apply conversion) {
    Term operand = conversion.operands().getFirst();
    return operand.type().isInteger() && facts.interval(operand).fits(conversion.type());
  }
}
