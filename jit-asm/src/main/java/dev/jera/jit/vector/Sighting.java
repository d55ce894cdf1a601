package dev.jera.jit.vector;

import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.Strand;
import dev.jera.jit.vector.analysis.Survey;
import dev.jera.jit.vector.analysis.Trips;

/** One launch, as a box of it saw it before it ran. */
final class Sighting {
  private final long[] arguments;
  private final boolean isShared;

  Sighting(Strand strand, long[] arguments) {
    this.arguments = arguments.clone();
    this.isShared = strand.isHelper();
  }

  Trips survey(KernelSource kernel) {
    return Survey.of(kernel, arguments, isShared ? kernel.linkage().workers() : 1);
  }
}
