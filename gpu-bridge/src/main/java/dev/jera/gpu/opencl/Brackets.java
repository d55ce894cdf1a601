package dev.jera.gpu.opencl;

import dev.jera.gpu.kernel.Step;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts barriers around each branch, loop and region that holds one, and at the end of its bodies.
 *
 * <p>A driver that runs a block's threads as a loop must know which barrier comes next. Where there
 * is a choice, PoCL runs the first thread alone and sends the others the same way, at every branch
 * up to that barrier, whether or not they agree on it. With the brackets, only branches on which
 * they do agree stand between such barriers.
 */
final class Brackets {
  private Brackets() {}

  static List<Step> run(List<Step> body) {
    var steps = new ArrayList<Step>();
    for (Step step : body) {
      if (!meets(step) && Steps.contains(step, Brackets::meets)) {
        if (!(step instanceof Step.Region)) {
          close(steps);
        }
        steps.add(Steps.withBodies(step, inner -> close(new ArrayList<>(run(inner)))));
        close(steps);
      } else if (step.equals(Step.BARRIER)) {
        close(steps);
      } else {
        steps.add(step);
      }
    }
    return steps;
  }

  private static List<Step> close(List<Step> steps) {
    if (!steps.isEmpty() && !meets(steps.getLast())) {
      steps.add(Step.BARRIER);
    }
    return steps;
  }

  private static boolean meets(Step step) {
    return step.equals(Step.BARRIER) || (step instanceof Vote vote && vote.wholeBlock());
  }
}
