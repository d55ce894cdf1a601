package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the {@code i64} variables of a loop that are never computed, only chosen among indices and
 * values from outside: the position of the least element so far, say, or of the first match.
 */
public final class Choices {
  private final Set<Slot> written;

  /** The locals that only assignments and folds write, with all that those give them. */
  private final Map<Local, List<Term>> sources = new LinkedHashMap<>();

  private final Map<Term, List<Term>> indices = new HashMap<>();

  /** The locals that are found, and all that they are chosen among. */
  private final Set<Term> found = new LinkedHashSet<>();

  /** The body stands for the loop's own, and has no atomics, as lane code has none. */
  public Choices(Code.For loop, List<Code> body) {
    this.written = Usage.of(body).written();
    count(loop);
    List<Slot> passed = new ArrayList<>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        switch (code) {
          case Code.Assign(Local target, Term value) -> note(target, value);
          case Code.Combine(Fold fold, List<Term> values) -> {
            Lists.pairwise(fold.operands(), values, Choices.this::note);
            Lists.pairwise(fold.accumulators(), fold.neutral(), Choices.this::note);
            // Lanes pass their accumulators to each other as operands.
            Lists.pairwise(fold.operands(), fold.accumulators(), Choices.this::note);
            Lists.pairwise(fold.accumulators(), fold.operands(), Choices.this::note);
          }
          case Code.For inner -> count(inner);
          case Code.Call call -> passed.addAll(Lists.concat(call.arguments(), call.results()));

          default -> {}
        }
        super.code(code);
      }
    }.block(body);
    List<Local> ambiguous = Lists.filter(sources.keySet(), this::isIndex);
    ambiguous.forEach(indices::remove);
    Lists.<Slot>concat(passed, ambiguous).forEach(sources::remove);
    while (sources.values().removeIf(terms -> !terms.stream().allMatch(this::isChosen))) {
      // Each removal may rule out the locals that are chosen from the one removed.
    }
    for (Local variable : Lists.filter(sources.keySet(), new Extents(body)::isMutable)) {
      Set<Term> candidates = new LinkedHashSet<>();
      gather(variable, candidates);
      // Values from outside are likely to be small only where they stand in for an index.
      if (candidates.stream().anyMatch(this::isIndex)) {
        found.addAll(candidates);
      }
    }
  }

  /** The variables, and the locals that their values pass through. */
  public List<Local> locals() {
    return Lists.filter(sources.keySet(), found::contains);
  }

  /** The ends of the loops whose indices they may hold. */
  public List<Term> bounds() {
    return Lists.flatMap(found, term -> indices.getOrDefault(term, List.of()));
  }

  /** The locals from outside that they may hold. */
  public List<Term> fixed() {
    return Lists.filter(found, term -> term instanceof Local && isFixed(term));
  }

  /** Which of the least and the greatest {@code i64} they may hold. */
  public List<Term> extremes() {
    return Lists.filter(found, Choices::isExtreme);
  }

  public boolean isIndex(Term term) {
    return indices.containsKey(term);
  }

  /** Whether the term is one of the above, or a literal of the kind that they could hold. */
  public boolean isAmong(Term term) {
    return found.contains(term) || (term instanceof Term.Literal && isChosen(term));
  }

  private void count(Code.For loop) {
    indices.merge(loop.index(), List.of(loop.from(), loop.to()), Lists::concat);
  }

  private void note(Local target, Term value) {
    if (target.type() == Primitive.I64) {
      sources.computeIfAbsent(target, _ -> new ArrayList<>()).addAll(alternatives(value));
    }
  }

  private void gather(Term term, Set<Term> seen) {
    if (seen.add(term)) {
      sources.getOrDefault(term, List.of()).forEach(source -> gather(source, seen));
    }
  }

  private static List<Term> alternatives(Term term) {
    return term instanceof Term.Apply(Operator operator, Primitive _, List<Term> operands)
            && (operator == Operator.SELECT || operator == Operator.MIN || operator == Operator.MAX)
        ? Lists.flatMap(Lists.drop(operands, operands.size() - 2), Choices::alternatives)
        : List.of(term);
  }

  private boolean isChosen(Term term) {
    List<Term> ends = indices.get(term);
    if (ends != null) {
      return ends.stream().allMatch(this::isFixed);
    }
    return term instanceof Term.Literal(Constant constant)
        ? isExtreme(term)
            || (Integer.MIN_VALUE < constant.bits() && constant.bits() < Integer.MAX_VALUE)
        : sources.containsKey(term) || isFixed(term);
  }

  private boolean isFixed(Term term) {
    return term instanceof Term.Literal
        || (term instanceof Local local && !written.contains(local) && !isIndex(local));
  }

  private static boolean isExtreme(Term term) {
    return term instanceof Term.Literal(Constant constant)
        && (constant.bits() == Long.MIN_VALUE || constant.bits() == Long.MAX_VALUE);
  }
}
