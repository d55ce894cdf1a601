package dev.jera.loops;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.literal;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.loops.Space.Constraint;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the interior of a loop assumes, and the terms that find where that holds. */
final class Assumptions {
  /** How far from an end of the range a boundary still counts as its edge. */
  private static final int NEAR = 16;

  /** More would take longer to test than a short loop takes to run. */
  private static final int MOST_CONSTRAINTS = 48;

  private final Code.For loop;
  private final Census census;
  private final Facts facts;

  /** Whether the index is taken to have passed any bound from the host, and not to be below it. */
  private final boolean beyond;

  private final Set<Term> conditions = new LinkedHashSet<>();
  private final Set<Term> small = new LinkedHashSet<>();

  /** Of constraints that differ only in their constant, the strictest. */
  private final Map<Map<Local, Long>, Linear> constraints = new LinkedHashMap<>();

  private boolean gains;
  private boolean hasEdges;
  private boolean edgesMayBeWide;

  /** The constraints that may as well fail over most of the range. */
  private final Set<Linear> guesses = new HashSet<>();

  /** How much of the range a constraint is expected to admit, best first. */
  enum Outlook {
    ALL_BUT_AN_EDGE,
    PROBABLY_MOST,
    DOUBTFUL
  }

  Assumptions(Code.For loop, Census census, Facts facts, boolean beyond) {
    this.beyond = beyond;
    this.loop = loop;
    this.census = census;
    this.facts = facts;
  }

  /** Assumes a condition that the loop does not change, and gives what is left of it. */
  Term require(Term condition, boolean isGain) {
    conditions.add(condition);
    gains |= isGain;
    return Terms.TRUE;
  }

  /** Assumes what holds over the whole range in all but rare runs, such as those that fail. */
  void require(Constraint constraint, boolean isGain) {
    Linear form = constraint.form();
    constraints.merge(form.factors(), form, (a, b) -> a.constant() <= b.constant() ? a : b);
    small.addAll(constraint.small());
    constraint.premises().forEach(premise -> require(premise, false));
    gains |= isGain;
  }

  /** Assumes what is expected to fail towards an end of the range. */
  void peel(Constraint constraint) {
    require(constraint, true);
    hasEdges = true;
    Outlook outlook = outlook(constraint);
    if (outlook == Outlook.PROBABLY_MOST) {
      guesses.add(constraint.form());
    }
    edgesMayBeWide |= outlook == Outlook.DOUBTFUL || guesses.size() > 1;
  }

  Outlook outlook(Constraint constraint) {
    long slope = constraint.form().factor(loop.index());
    Linear rest = constraint.form().substitute(loop.index(), Linear.of(0));
    if (slope == 0 || rest.factors().size() > 1) {
      return Outlook.DOUBTFUL;
    }
    if (rest.isConstant()) {
      long far = slope > 0 ? NEAR : Math.min(facts.interval(loop.to()).high(), Space.SMALL) - NEAR;
      return (double) slope * (double) far + (double) rest.constant() >= 0
          ? Outlook.ALL_BUT_AN_EDGE
          : Outlook.DOUBTFUL;
    }
    Local size = rest.factors().keySet().iterator().next();
    if (Math.abs(slope) != 1 || rest.factor(size) != -slope || rest.constant() < -NEAR) {
      return Outlook.DOUBTFUL;
    }
    if (facts.proves(loop.to(), 0, size)) {
      return slope < 0 ? Outlook.ALL_BUT_AN_EDGE : Outlook.DOUBTFUL;
    }
    // Sizes and counters are i64s, so an i32 is likely to be a row's own length.
    boolean isBound = census.writes(size) == 0 || size.type() == Primitive.I32;
    return isBound && beyond == (slope > 0) ? Outlook.PROBABLY_MOST : Outlook.DOUBTFUL;
  }

  boolean areWorthwhile() {
    return gains && constraints.size() <= MOST_CONSTRAINTS;
  }

  boolean hasEdges() {
    return hasEdges;
  }

  /** Whether the range may as well lie mostly beyond the interior. */
  boolean guesses() {
    return !guesses.isEmpty() && !beyond;
  }

  boolean edgesMayBeWide() {
    return edgesMayBeWide;
  }

  /** Whether the interior exists; without edges, whether it is the whole range. */
  Term guard(Local from, Local to) {
    Term guard = conditions.stream().reduce(Terms.TRUE, Terms::and);
    if (!constraints.isEmpty()) {
      guard = Terms.and(guard, areSmall(from, to));
    }
    for (Linear form : constraints.values()) {
      long slope = form.factor(loop.index());
      if (slope == 0 || !hasEdges) {
        Linear worst = slope > 0 ? Linear.of(from) : Linear.of(to).plus(-1);
        guard =
            Terms.and(guard, Terms.lessOrEqual(ZERO, form.substitute(loop.index(), worst).term()));
      }
    }
    return guard;
  }

  /** The first index of the interior, which may lie past the end. */
  Term start(Term from) {
    Term start = from;
    for (Linear form : constraints.values()) {
      if (form.factor(loop.index()) > 0) {
        start = Terms.max(start, Terms.subtract(ZERO, reach(form)));
      }
    }
    return start;
  }

  /** The end of the interior, which may lie before its start. */
  Term end(Term to) {
    Term end = to;
    for (Linear form : constraints.values()) {
      if (form.factor(loop.index()) < 0) {
        end = Terms.min(end, Terms.add(reach(form), Terms.ONE));
      }
    }
    return end;
  }

  /** How many steps from index 0, in the direction in which it falls, the form stays natural. */
  private Term reach(Linear form) {
    long slope = Math.abs(form.factor(loop.index()));
    Term rest = form.substitute(loop.index(), Linear.of(0)).term();
    return slope == 1 ? rest : Terms.apply(Operator.DIVIDE, rest, literal(slope));
  }

  private Term areSmall(Local from, Local to) {
    small.add(from);
    small.add(to);
    Term bits = ZERO;
    for (Term value : small) {
      Interval known = facts.interval(value);
      if (known.low() < -Space.SMALL || known.high() >= Space.SMALL) {
        Term shifted = Terms.add(Terms.convert(Primitive.I64, value), literal(Space.SMALL));
        bits = bits.equals(ZERO) ? shifted : Terms.apply(Operator.OR, bits, shifted);
      }
    }
    return Terms.equal(Terms.apply(Operator.AND, bits, literal(-2 * Space.SMALL)), ZERO);
  }
}
