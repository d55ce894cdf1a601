package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Fail;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Repeat;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves loads of constant memory out of the loops that do not change their addresses, with the
 * steps that they need. The assembler does that for arithmetic alone. A loop's body runs at least
 * once, so what comes before its first check is safe to do early.
 */
final class Invariants {
  /** Each value takes a register for the whole loop. */
  private static final int MOST_LOADED = 32;

  private final Aliases aliases;
  private final Map<Term, Integer> assignments = new HashMap<>();

  private Invariants(Aliases aliases) {
    this.aliases = aliases;
  }

  static List<Step> run(List<Step> body, Aliases aliases) {
    var pass = new Invariants(aliases);
    Steps.walk(
        body,
        step ->
            Steps.results(step).forEach(result -> pass.assignments.merge(result, 1, Integer::sum)));
    return pass.hoist(body);
  }

  private List<Step> hoist(List<Step> body) {
    var steps = new ArrayList<Step>();
    for (Step old : body) {
      Step step = Steps.withBodies(old, this::hoist);
      if (step instanceof Repeat(List<Step> inside, Term condition)) {
        Set<Step> leaving = leaving(inside);
        steps.addAll(Lists.filter(inside, leaving::contains));
        steps.add(new Repeat(Lists.filter(inside, inner -> !leaving.contains(inner)), condition));
      } else {
        steps.add(step);
      }
    }
    return steps;
  }

  private Set<Step> leaving(List<Step> body) {
    var changing = new HashSet<Term>();
    Steps.walk(body, step -> changing.addAll(Steps.results(step)));
    var invariant = new ArrayList<Step>();
    int loaded = 0;
    for (Step step : body) {
      if (Steps.contains(step, Fail.class::isInstance) || loaded >= MOST_LOADED) {
        break;
      }
      boolean isLoad = step instanceof Load load && aliases.isFixed(load.address().pointer());
      if ((isLoad || step instanceof Assign)
          && assignments.getOrDefault(Steps.results(step).getFirst(), 0) == 1
          && Collections.disjoint(changing, Steps.operands(step))) {
        invariant.add(step);
        changing.remove(Steps.results(step).getFirst());
        loaded += isLoad ? Steps.results(step).size() : 0;
      }
    }
    Set<Step> leaving = Collections.newSetFromMap(new IdentityHashMap<>());
    var needed = new HashSet<Term>();
    for (Step step : invariant.reversed()) {
      if (step instanceof Load || needed.contains(Steps.results(step).getFirst())) {
        leaving.add(step);
        needed.addAll(Steps.operands(step));
      }
    }
    return leaving;
  }
}
