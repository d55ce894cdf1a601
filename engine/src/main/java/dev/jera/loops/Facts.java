package dev.jera.loops;

import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Term.Literal;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is known about stable locals at one place in the code. It is forgotten scope by scope. */
final class Facts {
  /** Only the latest bounds on a term are kept, so that proofs stay short. */
  private static final int MOST_BOUNDS = 4;

  private static final int DEEPEST_CONDITION = 6;

  private final Census census;
  private final Map<Local, Term> definitions = new HashMap<>();
  private final Map<Term, Interval> intervals = new HashMap<>();
  private final Map<Term, Boolean> truths = new HashMap<>();
  private final Map<Term, List<Bound>> bounds = new HashMap<>();
  private final List<Runnable> journal = new ArrayList<>();
  private @Nullable Set<Slot> writtenInLoop;

  /** Says that a value plus the gap is at most the limit, with no wrapping. */
  record Bound(Term limit, long gap) {}

  Facts(Census census) {
    this.census = census;
  }

  /** What the action learns or {@linkplain #put puts} is undone at its end. */
  <T> T scope(Supplier<T> action) {
    int length = journal.size();
    T result = action.get();
    while (journal.size() > length) {
      journal.removeLast().run();
    }
    return result;
  }

  /** A scope in which only the given slots are assigned. */
  <T> T loopScope(Set<Slot> written, Supplier<T> action) {
    Set<Slot> outer = writtenInLoop;
    writtenInLoop = written;
    T result = scope(action);
    writtenInLoop = outer;
    return result;
  }

  /** Changes any table until the end of the scope. */
  <K, V> void put(Map<K, V> table, K key, @Nullable V value) {
    V old = table.get(key);
    table.compute(key, (_, _) -> value);
    journal.add(() -> table.compute(key, (_, _) -> old));
  }

  /** Whether the term has one value for the rest of the scope. */
  boolean isStable(Term term) {
    return switch (term) {
      case Local local ->
          census.isSingle(local) || (writtenInLoop != null && !writtenInLoop.contains(local));
      case Apply apply -> Parts.all(apply, this::isStable);
      case Term.Load _ -> false;
      case Literal _, Term.Query _ -> true;
    };
  }

  void define(Local local, Term value) {
    if (census.isSingle(local)) {
      if (local.type().isInteger()) {
        put(intervals, local, interval(value));
      }
      if (isStable(value)) {
        put(definitions, local, value);
      }
    }
  }

  /** The term that a local stands for, or the term itself. */
  Term expand(Term term) {
    return term instanceof Local local ? definitions.getOrDefault(local, term) : term;
  }

  Interval interval(Term term) {
    Interval known = intervals.get(term);
    if (known != null) {
      return known;
    }
    return switch (term) {
      case Literal(Constant value) -> new Interval(value.bits(), value.bits());
      case Apply(Operator operator, Primitive result, List<Term> operands)
          when result.isInteger() ->
          Interval.of(
              operator,
              operands.get(operator.typedOperand()).type(),
              result,
              Lists.map(operands, this::interval));
      case Term.Query _ -> new Interval(0, Integer.MAX_VALUE);
      case Apply _, Local _, Term.Load _ -> Interval.of(term.type());
    };
  }

  List<Bound> bounds(Term term) {
    return bounds.getOrDefault(term, List.of());
  }

  /** The outcome that the condition was assumed to have. */
  Optional<Boolean> assumed(Term condition) {
    return Optional.ofNullable(truths.get(condition));
  }

  /** Whether {@code value + gap <= limit} is sure to hold in whole numbers. */
  boolean proves(Term value, long gap, Term limit) {
    return new Prover(this).atMost(value, gap, limit);
  }

  void assume(Term condition, boolean outcome) {
    assume(condition, outcome, DEEPEST_CONDITION);
  }

  /** Notes that {@code value + gap <= limit}, where the gap is 0 or 1. */
  void order(Term value, long gap, Term limit) {
    Interval below = interval(value);
    Interval above = interval(limit);
    Primitive type = value.type();
    if (!type.isInteger() || !below.fits(type) || !above.fits(type)) {
      return;
    }
    narrow(value, new Interval(Long.MIN_VALUE, above.high() - gap));
    narrow(limit, new Interval(below.low() + gap, Long.MAX_VALUE));
    if (isStable(value)
        && isStable(limit)
        && !(value instanceof Literal || limit instanceof Literal)) {
      List<Bound> all = Lists.concat(List.of(new Bound(limit, gap)), bounds(value));
      put(bounds, value, all.subList(0, Math.min(all.size(), MOST_BOUNDS)));
    }
  }

  private void assume(Term condition, boolean outcome, int depth) {
    if (isStable(condition)) {
      put(truths, condition, outcome);
    }
    if (depth == 0 || !(expand(condition) instanceof Apply apply)) {
      return;
    }
    Term left = apply.operands().getFirst();
    Term right = apply.operands().getLast();
    switch (apply.operator()) {
      case NOT -> assume(left, !outcome, depth - 1);
      case AND, OR -> {
        if (outcome == (apply.operator() == Operator.AND)) {
          // Conjunctions nest to the left, and are read to their end.
          assume(left, outcome, left instanceof Apply ? depth : depth - 1);
          assume(right, outcome, depth - 1);
        }
      }
      case LESS -> order(outcome ? left : right, outcome ? 1 : 0, outcome ? right : left);
      case LESS_OR_EQUAL -> order(outcome ? left : right, outcome ? 0 : 1, outcome ? right : left);
      case EQUAL, NOT_EQUAL -> {
        if (outcome == (apply.operator() == Operator.EQUAL)) {
          order(left, 0, right);
          order(right, 0, left);
        } else if (right instanceof Literal(Constant value)
            && interval(left).low() == value.bits()) {
          order(right, 1, left);
        }
      }
      default -> {}
    }
  }

  private void narrow(Term term, Interval bound) {
    Interval narrower = interval(term).intersect(bound);
    // An empty interval means that the code is never reached.
    if (!(term instanceof Literal) && isStable(term) && narrower.low() <= narrower.high()) {
      put(intervals, term, narrower);
    }
  }
}
