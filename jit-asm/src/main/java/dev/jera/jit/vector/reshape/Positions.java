package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.scalar.Primitive.I32;
import static dev.jera.scalar.Primitive.I64;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.analysis.Census;
import dev.jera.jit.vector.analysis.Choices;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Keeps {@link Choices} in 32 bits, where the rest of the work is no wider. The extremes of {@code
 * i64} become those of {@code i32}, and all other values must lie between these.
 */
final class Positions extends CodeRewriter {
  private static final Set<Operator> COMPARISONS =
      Set.of(Operator.LESS, Operator.LESS_OR_EQUAL, Operator.EQUAL, Operator.NOT_EQUAL);
  private static final Term LOWEST = literal(Integer.MIN_VALUE);
  private static final Term HIGHEST = literal(Integer.MAX_VALUE);

  private final Choices choices;
  private final Map<Term, Local> twins = new HashMap<>();

  private Positions(Choices choices) {
    this.choices = choices;
    choices.locals().forEach(local -> twins.put(local, new Local(local.name(), I32)));
  }

  /** Rewrites the body of the loop that goes in lanes. */
  static List<Code> narrow(
      Code.For loop, List<Code> body, Entry entry, Function<List<Code>, Census> count) {
    var pass = new Positions(new Choices(loop, body));
    if (pass.twins.isEmpty()) {
      return body;
    }
    List<Code> narrow = pass.block(body);
    Census census = count.apply(narrow);
    if (census.element().bytes() > Integer.BYTES || census.isMostlyWide()) {
      return body;
    }
    pass.enter(loop, entry);
    return narrow;
  }

  private void enter(Code.For loop, Entry entry) {
    choices.bounds().forEach(bound -> entry.require(fits(bound)));
    choices.fixed().forEach(value -> entry.require(survives(value)));
    for (Local accumulator : Lists.flatMap(Carry.folds(loop), Fold::accumulators)) {
      Local twin = twins.get(accumulator);
      if (twin != null) {
        entry.require(survives(accumulator));
        entry.prelude.add(new Code.Assign(twin, clamp(accumulator)));
        entry.restorers.put(accumulator, this::widen);
      }
    }
  }

  private static Term fits(Term value) {
    return Terms.and(less(LOWEST, value), less(value, HIGHEST));
  }

  private Term survives(Term value) {
    return choices.extremes().stream()
        .map(extreme -> equal(value, extreme))
        .reduce(fits(value), Terms::or);
  }

  @Override
  public Local local(Local local) {
    return twins.getOrDefault(local, local);
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Assign(Local target, Term value)) {
      out.assign(local(target), valueFor(target, value));
    } else if (code instanceof Code.Combine(Fold old, List<Term> values)) {
      out.emit(
          new Code.Combine(
              new Fold(
                  Lists.map(old.accumulators(), this::local),
                  Lists.map(old.operands(), this::local),
                  Lists.zip(old.accumulators(), old.neutral(), this::valueFor),
                  block(old.step()),
                  old.commutative(),
                  old.scanned()),
              Lists.zip(old.operands(), values, this::valueFor)));
    } else {
      super.code(code);
    }
  }

  private Term valueFor(Local target, Term value) {
    return twins.containsKey(target) ? narrow(value) : term(value);
  }

  @Override
  public Term term(Term term) {
    if (twins.containsKey(term)) {
      return widen(narrow(term));
    }
    if (term instanceof Term.Apply apply
        && apply.operands().stream().anyMatch(twins::containsKey)
        && apply.operands().stream().allMatch(choices::isAmong)) {
      if (COMPARISONS.contains(apply.operator())) {
        return new Term.Apply(
            apply.operator(), apply.type(), Lists.map(apply.operands(), this::narrow));
      }
      if (apply.operator() == Operator.CONVERT && choices.extremes().isEmpty()) {
        return convert(apply.type(), narrow(apply.operands().getFirst()));
      }
    }
    return super.term(term);
  }

  private Term narrow(Term term) {
    if (term instanceof Term.Apply choice) {
      return new Term.Apply(
          choice.operator(),
          I32,
          Lists.map(choice.operands(), part -> part.type() == I64 ? narrow(part) : term(part)));
    }
    Local twin = twins.get(term);
    return twin != null ? twin : choices.isIndex(term) ? convert(I32, term) : clamp(term);
  }

  private static Term clamp(Term value) {
    return convert(I32, Terms.max(Terms.min(value, HIGHEST), LOWEST));
  }

  private Term widen(Term narrow) {
    Term wide = convert(I64, narrow);
    for (Term extreme : choices.extremes()) {
      wide = Terms.select(equal(narrow, clamp(extreme)), extreme, wide);
    }
    return wide;
  }
}
