package dev.jera.jit.host;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.Routine;
import java.util.List;
import java.util.Set;

/**
 * How a back end launches kernels. It is asked once for each, when the procedure around the kernel
 * is first called; the kernel itself may never run. The routines take words as {@link
 * dev.jera.jit.emit.Linkage.Launcher} says.
 */
public interface Kernels {
  /** How many threads may share a CPU kernel. */
  default int workers() {
    return 1;
  }

  /**
   * By default the calling thread runs the whole space as one box.
   *
   * @param changing the slots that are assigned in a loop around the launch
   */
  default Routine launcher(KernelSource kernel, Set<Slot> changing) {
    return new SerialLauncher(kernel);
  }

  /** The parameters are the slots that the body reads and does not write. */
  Routine launcher(Code.GridLaunch launch, List<Slot> parameters, Set<Slot> changing);
}
