package dev.jera.gpu.opencl;

import dev.jera.gpu.kernel.Step;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Steps;
import dev.jera.util.Lists;
import java.util.List;

/**
 * Ends each region or side of a branch that holds a barrier with one.
 *
 * <p>PoCL runs a block's threads as a loop. Between the last barrier of such a stretch and the
 * place where paths meet, it sends all threads the way that one has taken, even at a branch on
 * which they differ.
 */
final class ClosingBarriers {
  private ClosingBarriers() {}

  static List<Step> run(List<Step> body) {
    return Lists.map(
        body,
        (Step step) ->
            Steps.withBodies(
                step, inner -> step instanceof Step.Repeat ? run(inner) : closed(run(inner))));
  }

  private static List<Step> closed(List<Step> steps) {
    return Steps.contains(steps, ClosingBarriers::meets) && !meets(steps.getLast())
        ? Lists.concat(steps, List.of(Step.BARRIER))
        : steps;
  }

  private static boolean meets(Step step) {
    return step.equals(Step.BARRIER) || (step instanceof Vote vote && vote.wholeBlock());
  }
}
