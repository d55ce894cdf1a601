package dev.jera.pipeline;

import dev.jera.check.Checker;
import dev.jera.core.CoreProgram;
import dev.jera.core.Stage;
import dev.jera.core.Target;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Source;
import dev.jera.differentiate.Differentiation;
import dev.jera.elaborate.Elaborator;
import dev.jera.elementary.Expansion;
import dev.jera.extract.Extraction;
import dev.jera.imp.ImperativeProgram;
import dev.jera.loops.Loops;
import dev.jera.lower.Linker;
import dev.jera.lower.grid.GridHost;
import dev.jera.lower.multicore.MulticoreHost;
import dev.jera.optimise.Optimiser;
import dev.jera.ownership.Ownership;
import dev.jera.typed.TypedProgram;
import java.util.function.Consumer;

/** Every pass, in order. {@code jera dump} knows each by the name that it has here. */
final class Passes {
  private Passes() {}

  /** From text to a core program that any back end can take. */
  static Runner.Core front(
      Runner runner, Source root, Loader loader, Request request, Consumer<Diagnostic> warnings) {
    TypedProgram whole =
        runner.run("check", () -> Checker.check(root, loader::read, warnings), Checker::summary);
    TypedProgram typed = request.onlyEntry().map(whole::only).orElse(whole);
    return runner
        .core("elaborate", () -> Elaborator.run(typed, request.allowUnsafe(), request.tuning()))
        .then(
            "differentiate",
            Stage.DIFFERENTIATED,
            program -> Differentiation.run(program, request.isMulticore()));
  }

  /** The interpreter is the oracle for the other passes, so it runs before them. */
  static CoreProgram interpreted(Runner.Core front) {
    return front.then("ownership", Ownership::run).program();
  }

  static ImperativeProgram compiled(Runner.Core front, Target target) {
    return front
        .then("inline", program -> Optimiser.inline(program, target))
        .then("fuse", Optimiser::fuse)
        // A GPU reduces each column of such a sum in threads of its own.
        .then("interchange", program -> target.isGrid() ? program : Optimiser.interchange(program))
        .then("extract", Stage.EXTRACTED, program -> Extraction.run(program, target))
        .then("elementary", Stage.EXPANDED, program -> Expansion.run(program, target))
        .then("ownership", Ownership::run)
        .lower(
            "lower",
            program ->
                Linker.lower(
                    program, target, target.isGrid() ? new GridHost() : new MulticoreHost()))
        // A GPU's kernels are tidied when they are launched, and most versions never are.
        .then("tidy", program -> target.isGrid() ? program : Loops.tidy(program))
        .program();
  }
}
