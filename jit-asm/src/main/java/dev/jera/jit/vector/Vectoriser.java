package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.Folds;
import dev.jera.imp.Usage;
import dev.jera.jit.emit.Foreign;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.vector.reshape.Carry;
import dev.jera.runtime.Settings.Vectors;
import java.util.List;
import java.util.Optional;

/** The way in: compiles a kernel with as much vector code as the settings allow. */
public final class Vectoriser {

  private Vectoriser() {}

  /**
   * Only a kernel with a float reduction is planned before it has shown that it is worth it.
   *
   * @param fuses whether a sum of products may use fused multiply-adds
   */
  public static BoxCode compile(KernelSource given, Vectors vectors, boolean fuses) {
    KernelSource kernel =
        sumsFloats(given.launch().body()) ? given.with(HeavySums.order(given.launch())) : given;
    List<Code> body = kernel.launch().body();
    if (vectors == Vectors.ALWAYS) {
      var plan = Plan.blind(body, true);
      return plan.isEmpty()
          ? scalar(kernel, body, fuses)
          : new ForcedKernel(
              new Candidates(kernel, plan.pins(), fuses, true),
              () -> VectorKernel.build(kernel, plan, fuses));
    }
    Optional<Plan> early =
        sumsFloats(body) ? Optional.of(Plan.blind(body, false)) : Optional.empty();
    BoxCode scalar = scalar(kernel, early.map(Plan::scalar).orElse(body), fuses);
    Plan.Pins pins = early.map(Plan::pins).orElse(Plan.Pins.NONE);
    return vectors == Vectors.WHEN_WARM
        ? new TieredKernel(
            kernel.launch().kernel().name(), scalar, new Candidates(kernel, pins, fuses, false))
        : scalar;
  }

  private static boolean sumsFloats(List<Code> body) {
    return Usage.contains(
        body, code -> code instanceof Code.Combine combine && Carry.needsMirror(combine.fold()));
  }

  /** Scalar code whose sums of products round as they do in lanes. */
  static List<Code> fused(List<Code> body, boolean fuses) {
    return Usage.contains(
            body, code -> code instanceof Code.Combine combine && Carry.isInexact(combine.fold()))
        ? new Folds(fuses).block(body)
        : body;
  }

  private static BoxCode scalar(KernelSource kernel, List<Code> body, boolean fuses) {
    return kernel.scalar(fused(body, fuses), Foreign.NONE);
  }

  /** What becomes of each of a kernel's independent loops, and why. */
  public static List<String> describe(Code.Launch launch) {
    List<String> lines = Plan.blind(HeavySums.order(launch).body(), false).report();
    return lines.isEmpty() ? List.of("scalar, since no loop has independent iterations") : lines;
  }
}
