package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Terms;
import dev.jera.loops.Assumptions.Outlook;
import dev.jera.loops.Space.Constraint;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites a loop's body as it is for most values of the index, and collects what that assumes:
 * checks pass, clamps and remainders do nothing, comparisons with the ends of the range come out
 * one way, 32-bit indices do not wrap, and divisors are positive.
 */
final class Interior extends CodeRewriter {
  private static final int MOST_CONDITION_STEPS = 64;
  private static final int DEEPEST_EDGE_TEST = 2;

  private final Code.For loop;
  private final Census census;
  private final Facts facts;
  private final Space space;
  private final Assumptions assumptions;

  /** Only an innermost loop gains from peeling; an outer one computes these once per row. */
  private final boolean peels;

  /** The indices of the loops around this one. */
  private final Set<Local> counters;

  private final Map<Local, Term> conditions = new HashMap<>();
  private boolean conditional;
  private boolean nested;
  private int steps;

  Interior(
      Code.For loop,
      Census census,
      Facts facts,
      Assumptions assumptions,
      boolean peels,
      Set<Local> counters) {
    this.counters = counters;
    this.loop = loop;
    this.census = census;
    this.facts = facts;
    this.space = new Space(loop, facts);
    this.assumptions = assumptions;
    this.peels = peels;
  }

  @Override
  public void code(Code code) {
    steps = 0;
    boolean wasConditional = conditional;
    boolean wasNested = nested;
    switch (code) {
      case Code.Assign assign -> assign(assign.target(), term(assign.value()));
      case Code.Check check ->
          out.emit(new Code.Check(required(check.condition()), check.fault(), check.values()));
      case Code.If branch -> {
        Term condition = likely(branch.condition());
        conditional |= !(condition instanceof Term.Literal);
        out.branch(
            condition,
            () -> branch.then().forEach(this::code),
            () -> branch.otherwise().forEach(this::code));
      }
      case Code.For inner -> {
        conditional |= !space.enter(inner);
        nested = true;
        out.emit(inner.withBody(block(inner.body())));
      }
      case Code.While inner -> {
        conditional = true;
        out.emit(new Code.While(inner.condition(), block(inner.body())));
      }
      default -> super.code(code);
    }
    conditional = wasConditional;
    nested = wasNested;
  }

  @Override
  public Fold fold(Fold fold) {
    return fold;
  }

  @Override
  public Term term(Term term) {
    Term rewritten = super.term(term);
    if (!(rewritten instanceof Apply apply)) {
      return rewritten;
    }
    Term a = apply.operands().getFirst();
    Term b = apply.operands().getLast();
    if (apply.operator().isPartial(apply.type())) {
      positive(b);
    }
    return switch (apply.operator()) {
      case SELECT -> Terms.select(likely(a), apply.operands().get(1), b);
      case MIN -> guess(a, 0, b, true).map(holds -> holds ? a : b).orElse(apply);
      case MAX -> guess(a, 0, b, true).map(holds -> holds ? b : a).orElse(apply);
      case MODULO, REMAINDER -> staysBelow(a, b) ? a : apply;
      case CONVERT -> widened(apply, a);
      default -> apply;
    };
  }

  private void assign(Local target, Term value) {
    out.assign(target, value);
    if (census.isSingle(target)) {
      space.define(target, value);
      boolean settled =
          Parts.everywhere(
              value,
              part ->
                  part instanceof Local local
                      ? census.isSingle(local) || space.isFixed(local)
                      : !(part instanceof Term.Load));
      if (target.type() == Primitive.BOOL && settled) {
        conditions.put(target, value);
      }
    }
  }

  /** What is left to check of a condition that must hold. */
  private Term required(Term condition) {
    if (condition instanceof Term.Literal || steps++ > MOST_CONDITION_STEPS) {
      return condition;
    }
    if (space.isFixed(condition)) {
      return conditional ? condition : assumptions.require(condition, gains());
    }
    if (!(expand(condition) instanceof Apply apply) || (conditional && !peels)) {
      return condition;
    }
    Term a = apply.operands().getFirst();
    Term b = apply.operands().getLast();
    return switch (apply.operator()) {
      case AND -> Terms.and(required(a), required(b));
      case LESS -> holds(a, 1, b) ? Terms.TRUE : condition;
      case LESS_OR_EQUAL -> holds(a, 0, b) ? Terms.TRUE : condition;
      default -> condition;
    };
  }

  /** What is left of a condition away from the ends of the range. */
  private Term likely(Term condition) {
    if (!peels || steps++ > MOST_CONDITION_STEPS || !(expand(condition) instanceof Apply apply)) {
      return expand(condition) instanceof Term.Literal decided ? decided : condition;
    }
    Term a = apply.operands().getFirst();
    Term b = apply.operands().getLast();
    return switch (apply.operator()) {
      case AND -> connect(a, b, true);
      case OR -> connect(a, b, false);
      case NOT -> {
        Term operand = likely(a);
        yield operand instanceof Term.Literal
            ? truth(operand.equals(Terms.FALSE))
            : Terms.not(operand);
      }
      case LESS -> guess(a, 1, b, false).map(Interior::truth).orElse(condition);
      case LESS_OR_EQUAL -> guess(a, 0, b, false).map(Interior::truth).orElse(condition);
      case EQUAL, NOT_EQUAL ->
          choose(order(a, 1, b), order(b, 1, a)).isPresent()
              ? truth(apply.operator() == Operator.NOT_EQUAL)
              : condition;
      default -> condition;
    };
  }

  /**
   * A conjunction or a disjunction, by its neutral value. If one half tests that a column is away
   * from the edge, another that the loop does not change is taken to test the same of its row.
   */
  private Term connect(Term a, Term b, boolean neutral) {
    Term first = likely(a);
    Term second = likely(b);
    Term rest = neutral ? Terms.and(first, second) : Terms.or(first, second);
    boolean decided = first.equals(truth(neutral)) || second.equals(truth(neutral));
    if (decided && !conditional && space.isFixed(rest) && testsEdge(rest, 0)) {
      var _ = assumptions.require(neutral ? rest : Terms.not(rest), true);
      return truth(neutral);
    }
    return rest;
  }

  /** Whether a condition only compares a counter of a loop around this one with fixed bounds. */
  private boolean testsEdge(Term condition, int depth) {
    if (depth > DEEPEST_EDGE_TEST || !(facts.expand(condition) instanceof Apply test)) {
      return false;
    }
    return switch (test.operator()) {
      case AND, OR -> Parts.all(test, part -> testsEdge(part, depth + 1));
      case LESS, LESS_OR_EQUAL, EQUAL, NOT_EQUAL ->
          test.operands().stream().filter(this::isCounter).count() == 1;
      default -> false;
    };
  }

  private boolean isCounter(Term term) {
    return Parts.narrowed(facts.expand(term)).orElse(term) instanceof Local local
        && counters.contains(local);
  }

  private boolean holds(Term a, long gap, Term b) {
    Optional<Constraint> constraint = order(a, gap, b);
    if (constraint.isEmpty()) {
      return false;
    }
    if (!conditional) {
      assumptions.require(constraint.get(), gains());
    } else if (assumptions.outlook(constraint.get()) != Outlook.DOUBTFUL) {
      assumptions.peel(constraint.get());
    } else {
      return false;
    }
    return true;
  }

  /** The likely outcome of {@code a + gap <= b}. For a clamp, either will do where they meet. */
  private Optional<Boolean> guess(Term a, long gap, Term b, boolean isClamp) {
    return peels ? choose(order(a, gap, b), order(b, isClamp ? 0 : 1 - gap, a)) : Optional.empty();
  }

  /** Assumes the likelier of two constraints, and says whether that is the first. */
  private Optional<Boolean> choose(Optional<Constraint> first, Optional<Constraint> second) {
    Outlook forFirst = first.map(assumptions::outlook).orElse(Outlook.DOUBTFUL);
    Outlook forSecond = second.map(assumptions::outlook).orElse(Outlook.DOUBTFUL);
    if (forFirst == Outlook.DOUBTFUL && forSecond == Outlook.DOUBTFUL) {
      return Optional.empty();
    }
    boolean isFirst = forFirst.compareTo(forSecond) <= 0;
    assumptions.peel((isFirst ? first : second).orElseThrow());
    return Optional.of(isFirst);
  }

  /** A remainder by at least the loop's length wraps around once at most. */
  private boolean staysBelow(Term value, Term divisor) {
    if (!peels || !space.isFixed(divisor) || !facts.proves(loop.to(), 0, divisor)) {
      return false;
    }
    Optional<Constraint> above = order(Terms.literal(value.type(), 0), 0, value);
    Optional<Constraint> below = order(value, 1, divisor);
    if (above.isEmpty()
        || below.isEmpty()
        || Math.abs(above.get().form().factor(loop.index())) != 1) {
      return false;
    }
    assumptions.peel(above.get());
    assumptions.peel(below.get());
    return true;
  }

  private Term widened(Apply conversion, Term operand) {
    if (conversion.type() != Primitive.I64 || operand.type() != Primitive.I32) {
      return conversion;
    }
    Optional<Linear> form = space.form(operand).filter(it -> it.factor(loop.index()) != 0);
    Optional<List<Constraint>> range = form.flatMap(space::unwrapped);
    range.ifPresent(both -> both.forEach(constraint -> assumptions.require(constraint, gains())));
    return range.isPresent() ? form.orElseThrow().term() : conversion;
  }

  private void positive(Term divisor) {
    if (divisor.type().isSigned()
        && !conditional
        && divisor instanceof Local
        && space.isFixed(divisor)
        && facts.interval(divisor).low() <= 0) {
      var _ = assumptions.require(Terms.less(Terms.literal(divisor.type(), 0), divisor), gains());
    }
  }

  /** The constraint that {@code a + gap <= b}. */
  private Optional<Constraint> order(Term a, long gap, Term b) {
    Optional<Linear> low = space.form(a);
    Optional<Linear> high = space.form(b);
    if (low.isEmpty() || high.isEmpty()) {
      return Optional.empty();
    }
    Optional<Constraint> constraint = space.atMost(low.get(), gap, high.get());
    if (a.type() == Primitive.I64) {
      return constraint;
    }
    return constraint.flatMap(
        own ->
            space
                .unwrapped(low.get())
                .flatMap(
                    forLow ->
                        space
                            .unwrapped(high.get())
                            .map(forHigh -> own.given(forLow).given(forHigh))));
  }

  /** Whether removing something here pays for a second version of the loop. */
  private boolean gains() {
    return nested || peels || loop.independent();
  }

  private Term expand(Term condition) {
    return condition instanceof Local local ? conditions.getOrDefault(local, condition) : condition;
  }

  private static Term truth(boolean holds) {
    return holds ? Terms.TRUE : Terms.FALSE;
  }
}
