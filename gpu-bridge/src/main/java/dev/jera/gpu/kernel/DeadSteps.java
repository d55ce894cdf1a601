package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.If;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Shuffle;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the assignments, loads and shuffles that no effect depends on. */
final class DeadSteps {
  private final Map<Term, List<Step>> writers = new HashMap<>();
  private final Set<Term> needed = new HashSet<>();
  private final Deque<Step> pending = new ArrayDeque<>();

  private DeadSteps() {}

  static List<Step> run(List<Step> body) {
    var pass = new DeadSteps();
    Steps.walk(body, pass::survey);
    while (!pass.pending.isEmpty()) {
      for (Term operand : Steps.operands(pass.pending.pop())) {
        if (pass.needed.add(operand)) {
          pass.pending.addAll(pass.writers.getOrDefault(operand, List.of()));
        }
      }
    }
    return pass.sweep(body);
  }

  private void survey(Step step) {
    Local result = onlyResult(step);
    if (result == null) {
      pending.add(step);
    } else {
      writers.computeIfAbsent(result, _ -> new ArrayList<>()).add(step);
    }
  }

  private List<Step> sweep(List<Step> body) {
    var kept = new ArrayList<Step>();
    for (Step step : body) {
      Local result = onlyResult(step);
      if (result == null || needed.contains(result)) {
        Step swept = Steps.withBodies(step, this::sweep);
        if (!(swept instanceof If branch
            && branch.then().isEmpty()
            && branch.otherwise().isEmpty())) {
          kept.add(swept);
        }
      }
    }
    return kept;
  }

  /** What the step assigns, if that is all that it does. Accesses are not yet wide. */
  private static @Nullable Local onlyResult(Step step) {
    boolean pure = step instanceof Assign || step instanceof Load || step instanceof Shuffle;
    return pure ? Steps.results(step).getFirst() : null;
  }
}
