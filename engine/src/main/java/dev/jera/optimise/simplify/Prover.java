package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Expression.Operation;
import dev.jera.scalar.Operator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Proves one linear inequality by replacing its latest variable with a bound in earlier ones, again
 * and again, until the intervals of what is left settle it. It gives up after a few steps.
 *
 * <p>A sum that wraps is at least its true value unless that is too large for the type, and at most
 * its true value unless that is too small. Each use of a sum proves the side that it relies on.
 */
final class Prover {
  private static final int STEPS = 40;

  private final Scopes scopes;
  private final Facts facts;
  private int fuel = STEPS;

  Prover(Scopes scopes, Facts facts) {
    this.scopes = scopes;
    this.facts = facts;
  }

  boolean atLeast(@Nullable Linear form, long threshold) {
    if (form == null) {
      return false;
    }
    if (lowest(form) >= threshold) {
      return true;
    }
    if (form.terms().isEmpty() || --fuel < 0) {
      return false;
    }
    Linear.Term term = form.latest(scopes);
    boolean lower = term.factor() > 0;
    Predicate<@Nullable Linear> follows = bound -> atLeast(form.substitute(term, bound), threshold);
    for (Facts.Bound bound = facts.bounds(term.variable(), lower);
        bound != null && fuel > 0;
        bound = bound.next()) {
      if (follows.test(bound.value())) {
        return true;
      }
    }
    if (scopes.definition(term.variable()) instanceof Operation operation
        && byDefinition(operation, lower, follows)) {
      return true;
    }
    Interval interval = facts.interval(term.variable());
    return form.terms().size() > 1
        && follows.test(Linear.of(lower ? interval.low() : interval.high()));
  }

  /** Whether the goal follows from a lower or upper bound that the operation puts on its result. */
  private boolean byDefinition(
      Operation operation, boolean lower, Predicate<@Nullable Linear> follows) {
    Linear exact = Linear.of(operation);
    if (exact != null) {
      Interval range = Interval.of(operation.type());
      return follows.test(exact)
          && (lower
              ? atLeast(Linear.of(0).plus(-1, exact), -range.high())
              : atLeast(exact, range.low() + 1));
    }
    List<Atom> operands = operation.operands();
    Atom a = facts.canonical(operands.get(operation.operator().typedOperand()));
    Atom b = facts.canonical(operands.getLast());
    if (!operation.type().isInteger() || !facts.areOrdered(a, b)) {
      return false;
    }
    Predicate<Atom> from = atom -> follows.test(Linear.of(atom));
    return switch (operation.operator()) {
      case SELECT -> from.test(a) && from.test(b);
      case MIN, MAX ->
          lower == (operation.operator() == Operator.MIN)
              ? from.test(a) && from.test(b)
              : from.test(a) || from.test(b);
      case MODULO, REMAINDER ->
          !lower && isNatural(b) && follows.test(Linear.of(b).plus(-1, Linear.of(1)));
      case DIVIDE, QUOTIENT -> !lower && isNatural(a) && isNatural(b) && from.test(a);
      case SHIFT_RIGHT -> !lower && isNatural(a) && from.test(a);
      case AND -> !lower && ((isNatural(a) && from.test(a)) || (isNatural(b) && from.test(b)));
      default -> false;
    };
  }

  private boolean isNatural(Atom atom) {
    return atLeast(Linear.of(atom), 0);
  }

  /** A lower bound, where the least {@code long} stands for any number below it too. */
  private long lowest(Linear form) {
    long total = form.constant();
    for (Linear.Term term : form.terms()) {
      Interval interval = facts.interval(term.variable());
      long least =
          Interval.product(term.factor(), term.factor() > 0 ? interval.low() : interval.high());
      total = Interval.sum(total, least);
      if (least == Long.MIN_VALUE || total == Long.MIN_VALUE) {
        return Long.MIN_VALUE;
      }
    }
    return total;
  }
}
