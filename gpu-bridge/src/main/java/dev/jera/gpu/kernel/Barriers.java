package dev.jera.gpu.kernel;

import static dev.jera.gpu.kernel.Step.BARRIER;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.imp.Pointer;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes barriers that separate nothing: those with no access to changing memory since the last
 * one or the kernel's start, and those with none before the kernel's end.
 */
record Barriers(Aliases aliases) {
  static List<Step> run(List<Step> body, Aliases aliases) {
    var pass = new Barriers(aliases);
    List<Step> kept = pass.prune(body, true);
    for (int i = kept.size() - 1; i >= 0 && !pass.touches(kept.get(i)); i--) {
      if (kept.get(i).equals(BARRIER)) {
        kept.remove(i);
      }
    }
    return kept;
  }

  private List<Step> prune(List<Step> body, boolean quietAtStart) {
    var kept = new ArrayList<Step>();
    boolean quiet = quietAtStart;
    for (Step step : body) {
      if (!(quiet && step.equals(BARRIER))) {
        kept.add(Steps.withBodies(step, inner -> prune(inner, false)));
      }
      quiet = step.equals(BARRIER) || (quiet && !touches(step));
    }
    return kept;
  }

  private boolean touches(Step step) {
    return Steps.contains(
        step,
        inner -> {
          Address address = Steps.address(inner);
          return address != null
              && address.pointer().space() != Pointer.Space.PRIVATE
              && !aliases.isConstant(address.pointer());
        });
  }
}
