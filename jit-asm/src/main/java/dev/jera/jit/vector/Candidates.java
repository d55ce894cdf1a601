package dev.jera.jit.vector;

import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.vector.emit.VectorMethod;
import java.util.List;
import java.util.Optional;

/**
 * Finds the vector version that suits a kernel's launches as they now are. It builds a few at most,
 * and one thread asks at a time.
 */
final class Candidates {
  private static final int MOST_BUILT = 4;

  /** About how long C2 takes over a statement in lanes. */
  private static final double NANOS_PER_STATEMENT = VectorMethod.needsApi() ? 6_000_000 : 2_000_000;

  private final KernelSource kernel;
  private final Plan.Pins pins;
  private final boolean fuses;
  private final boolean eager;
  private List<Integer> choice = List.of();
  private Optional<VectorKernel> latest = Optional.empty();
  private int built;
  private long due = Long.MAX_VALUE;

  Candidates(KernelSource kernel, Plan.Pins pins, boolean fuses, boolean eager) {
    this.eager = eager;
    this.kernel = kernel;
    this.pins = pins;
    this.fuses = fuses;
  }

  /** Nothing, if no loop has yet been worth its lanes. The heat is how long the kernel has run. */
  Optional<VectorKernel> suiting(Sighting launch, long heat) {
    if (built < MOST_BUILT) {
      Plan plan = Plan.informed(kernel.launch().body(), launch.survey(kernel), pins, eager);
      List<Integer> lanes = plan.lanes(VectorKernel.vectorBytes());
      boolean isNew = !plan.isEmpty() && !lanes.equals(choice);
      due = isNew ? worth(plan) : Long.MAX_VALUE;
      if (isNew && heat >= due) {
        due = Long.MAX_VALUE;
        choice = lanes;
        latest = Optional.of(VectorKernel.build(kernel, plan, fuses));
        built++;
      }
    }
    return latest;
  }

  /** The heat at which a plan that has been put off will be built. */
  long due() {
    return due;
  }

  /**
   * How long the kernel must have run. Compiling slows the program down, so the wait grows with the
   * code, and shrinks with the gain. Scalar code that mirrors pinned loops is slower than the plan
   * takes it to be.
   */
  private long worth(Plan plan) {
    double gain = plan.gain() + (pins.equals(Plan.Pins.NONE) ? 0 : 1);
    return (long) (NANOS_PER_STATEMENT * plan.statements() / Math.max(gain * gain - 1, 0.01));
  }
}
