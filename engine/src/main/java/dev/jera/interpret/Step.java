package dev.jera.interpret;

import dev.jera.runtime.Failure;
import java.util.List;

/** A piece of a function whose variables have been resolved to slots. */
@FunctionalInterface
interface Step {
  Step NOTHING = _ -> {};

  void run(Registers registers);

  static Step of(Step... steps) {
    return of(List.of(steps));
  }

  static Step of(List<Step> steps) {
    Step[] all = steps.stream().filter(step -> !step.equals(NOTHING)).toArray(Step[]::new);
    if (all.length <= 1) {
      return all.length == 0 ? NOTHING : all[0];
    }
    return registers -> {
      for (Step step : all) {
        step.run(registers);
      }
    };
  }

  /** Called wherever a program may spend unbounded time. */
  static void poll() {
    if (Thread.currentThread().isInterrupted()) {
      throw new Failure.Interrupted();
    }
  }
}
