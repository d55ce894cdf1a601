package dev.jera.gpu.simulator;

import dev.jera.gpu.cuda.PtxPrinter;
import dev.jera.gpu.kernel.DeviceKernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gathers the PTX of the kernels that the simulator runs, if a folder is named for that. */
final class Assembler {
  private Assembler() {}

  static void keep(DeviceKernel kernel) {
    String ptx = PtxPrinter.print(kernel);
    String folder = System.getProperty("jera.simulator.ptx");
    if (folder != null) {
      try {
        Files.writeString(
            Path.of(folder, kernel.name() + "_" + Integer.toHexString(ptx.hashCode()) + ".ptx"),
            ptx);
      } catch (IOException failed) {
        throw new UncheckedIOException(failed);
      }
    }
  }
}
