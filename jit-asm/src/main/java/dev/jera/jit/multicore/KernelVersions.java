package dev.jera.jit.multicore;

import dev.jera.imp.ImperativeProgram;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.runtime.Settings;

/** Chooses the implementations that a kernel has. */
final class KernelVersions {
  private KernelVersions() {}

  static BoxCode compile(KernelSource kernel, Settings settings) {
    return kernel.scalar();
  }

  /** A line for each kernel, for {@code jera dump}. */
  static String report(ImperativeProgram program) {
    return "";
  }
}
