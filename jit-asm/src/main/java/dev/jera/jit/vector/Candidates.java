package dev.jera.jit.vector;

import dev.jera.imp.Usage;
import dev.jera.jit.emit.KernelSource;
import java.util.List;
import java.util.Optional;

/**
 * Finds the vector version that suits a kernel's launches as they now are. It builds a few at most,
 * and one thread asks at a time.
 */
final class Candidates {
  private static final int MOST_BUILT = 4;

  /** A plan that promises less waits until the kernel has run this long for each statement. */
  private static final double CLEAR_GAIN = 2;

  private static final long NANOS_PER_STATEMENT = 5_000_000;

  private final KernelSource kernel;
  private final Plan.Pins pins;
  private final boolean fuses;
  private final boolean eager;
  private List<Integer> choice = List.of();
  private Optional<VectorKernel> latest = Optional.empty();
  private int built;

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
      if (!plan.isEmpty() && !lanes.equals(choice) && isWorthwhile(plan, heat)) {
        choice = lanes;
        latest = Optional.of(VectorKernel.build(kernel, plan, fuses));
        built++;
      }
    }
    return latest;
  }

  /** Scalar code that mirrors pinned loops is slower than the plan takes it to be. */
  private boolean isWorthwhile(Plan plan, long heat) {
    return plan.gain() >= CLEAR_GAIN
        || !pins.equals(Plan.Pins.NONE)
        || heat >= NANOS_PER_STATEMENT * Usage.statements(kernel.launch().body());
  }
}
