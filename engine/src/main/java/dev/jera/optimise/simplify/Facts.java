package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Variable;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about scalars at the current place: from their definitions, from the branches and
 * loops around it, and from the checks before it.
 *
 * <p>A comparison of two variables becomes a fact about the one that is bound later. So a check
 * that varies in a loop never vouches for something that does not, and which could be hoisted.
 */
final class Facts {
  /** A list of bounds, newest first. */
  record Bound(Linear value, @Nullable Bound next) {}

  /** What a condition is, should another turn out to be the opposite. */
  private record Alternative(Atom condition, boolean holds) {}

  private static final int MOST_ALTERNATIVES = 8;

  private final Scopes scopes;
  private final Map<Atom, List<Alternative>> alternatives = new HashMap<>();
  private final Map<Atom, Atom> equals = new HashMap<>();
  private final Map<Atom, Interval> intervals = new HashMap<>();
  private final Map<Atom, Bound> lowerBounds = new HashMap<>();
  private final Map<Atom, Bound> upperBounds = new HashMap<>();

  Facts(Scopes scopes) {
    this.scopes = scopes;
  }

  /** The earliest atom that is known to be equal. */
  Atom canonical(Atom atom) {
    Atom earlier = equals.get(atom);
    return earlier == null ? atom : canonical(earlier);
  }

  boolean areEqual(Atom first, Atom second) {
    return canonical(first).equals(canonical(second));
  }

  Interval interval(Atom atom) {
    if (atom instanceof Literal(Constant value)) {
      return new Interval(value.bits(), value.bits());
    }
    Interval known = intervals.get(atom);
    return known == null ? Interval.of(atom.primitive()) : known;
  }

  /** Bounds on the result of an operation that gives an integer. */
  Interval interval(Operation operation) {
    List<Atom> operands = operation.operands();
    return operands.getLast().primitive().isFloat()
        ? Interval.of(operation.type())
        : Interval.of(operation.operator(), operation.type(), Lists.map(operands, this::interval));
  }

  @Nullable Bound bounds(Variable variable, boolean lower) {
    return (lower ? lowerBounds : upperBounds).get(variable);
  }

  /** Whether the atoms are integers that compare as their bits do. */
  boolean areOrdered(Atom first, Atom second) {
    return first.primitive().isInteger()
        && (first.primitive() != Primitive.U64
            || (interval(first).isNatural() && interval(second).isNatural()));
  }

  /** Whether {@code small + gap <= large} is certain, for a gap of 0 or 1. */
  boolean proves(Atom small, int gap, Atom large) {
    if (!areOrdered(small, large)) {
      return false;
    }
    Interval below = interval(small);
    Interval above = interval(large);
    if (gap == 0 ? below.high() <= above.low() : below.high() < above.low()) {
      return true;
    }
    return below.low() <= above.high()
        && new Prover(scopes, this).atLeast(Linear.of(large).plus(-1, Linear.of(small)), gap);
  }

  boolean isNatural(Atom atom) {
    return proves(Atom.of(atom.primitive(), 0), 0, atom);
  }

  boolean isIndex(Atom index, Atom size) {
    return isNatural(index) && proves(index, 1, canonical(size));
  }

  void narrow(Atom atom, Interval bounds) {
    Interval before = interval(atom);
    Interval after = before.meet(bounds);
    if (!after.equals(before)) {
      scopes.remember(intervals, atom, after);
    }
  }

  /** Notes that those of the variables that are sizes of the others are not negative. */
  void assumeSizes(List<Variable> variables) {
    for (Variable variable : variables) {
      for (Atom size : variable.shape()) {
        if (variables.contains(size)) {
          narrow(size, new Interval(0, Long.MAX_VALUE));
        }
      }
    }
  }

  /** Notes that an index counts from 0 up to a bound. */
  void assumeIndex(Variable index, Atom bound) {
    Atom zero = Atom.of(index.primitive(), 0);
    assumeOrder(zero, 1, bound);
    assumeOrder(zero, 0, index);
    assumeOrder(index, 1, bound);
  }

  /**
   * Notes the value of a condition.
   *
   * @param checked whether a check says so. Only then do equal integers replace one another, since
   *     the arms of a branch would otherwise seem to disagree on sizes.
   */
  void assume(Atom condition, boolean holds, boolean checked) {
    if (!(canonical(condition) instanceof Variable)) {
      return;
    }
    scopes.remember(equals, condition, Atom.of(holds));
    for (Alternative other : alternatives.getOrDefault(condition, List.of())) {
      if (other.holds() != holds) {
        assume(other.condition(), other.holds(), false);
      }
    }
    if (!(scopes.definition(condition) instanceof Operation(Operator operator, _, var operands))) {
      return;
    }
    Atom a = canonical(operands.getFirst());
    Atom b = canonical(operands.getLast());
    switch (operator) {
      case NOT -> assume(a, !holds, checked);
      case AND, OR -> {
        if (holds == (operator == Operator.AND)) {
          assume(a, holds, checked);
          assume(b, holds, checked);
        } else if (!checked) {
          assumeEither(a, b, holds);
          assumeEither(b, a, holds);
        }
      }
      case LESS -> assumeOrder(holds ? a : b, holds ? 1 : 0, holds ? b : a);
      case LESS_OR_EQUAL -> assumeOrder(holds ? a : b, holds ? 0 : 1, holds ? b : a);
      case EQUAL, NOT_EQUAL -> {
        boolean inOrder = scopes.order(a) < scopes.order(b);
        if (holds == (operator == Operator.EQUAL)) {
          assumeEqual(inOrder ? a : b, inOrder ? b : a, checked);
        } else {
          assumeDifferent(inOrder ? a : b, inOrder ? b : a);
        }
      }
      default -> {}
    }
  }

  /** Notes that if one condition does not have the value, then the other does. */
  private void assumeEither(Atom one, Atom other, boolean holds) {
    List<Alternative> known = alternatives.getOrDefault(one, List.of());
    if (one.equals(Atom.of(!holds))) {
      assume(other, holds, false);
    } else if (known.size() < MOST_ALTERNATIVES) {
      scopes.remember(
          alternatives, one, Lists.concat(known, List.of(new Alternative(other, holds))));
    }
  }

  private void assumeEqual(Atom earlier, Atom later, boolean substitute) {
    if (earlier.primitive().isInteger() && later instanceof Variable && !later.equals(earlier)) {
      assumeOrder(earlier, 0, later);
      assumeOrder(later, 0, earlier);
      if (substitute) {
        scopes.remember(equals, later, earlier);
      }
    }
  }

  private void assumeDifferent(Atom earlier, Atom later) {
    if (earlier instanceof Literal(Constant value) && areOrdered(earlier, later)) {
      if (value.bits() == interval(later).low()) {
        assumeOrder(earlier, 1, later);
      } else if (value.bits() == interval(later).high()) {
        assumeOrder(later, 1, earlier);
      }
    } else if (proves(later, 0, earlier)) {
      assumeOrder(later, 1, earlier);
    } else if (proves(earlier, 0, later)) {
      assumeOrder(earlier, 1, later);
    }
  }

  /** Notes that {@code small + gap <= large}. */
  private void assumeOrder(Atom small, int gap, Atom large) {
    if (!areOrdered(small, large)) {
      return;
    }
    if (scopes.order(small) < scopes.order(large)) {
      narrow(large, new Interval(Interval.sum(interval(small).low(), gap), Long.MAX_VALUE));
      bound(lowerBounds, large, small, gap);
    } else if (scopes.order(small) > scopes.order(large)) {
      narrow(small, new Interval(Long.MIN_VALUE, Interval.sum(interval(large).high(), -gap)));
      bound(upperBounds, small, large, -gap);
    }
  }

  private void bound(Map<Atom, Bound> bounds, Atom subject, Atom other, int offset) {
    if (other instanceof Variable) {
      var value = new Linear(offset, Linear.of(other).terms());
      scopes.remember(bounds, subject, new Bound(value, bounds.get(subject)));
    }
  }
}
