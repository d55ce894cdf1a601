package dev.jera.gpu.simulator;

import dev.jera.gpu.kernel.DeviceKernel;
import java.nio.file.Files;
import java.io.IOException;
import java.nio.file.Path;
import dev.jera.gpu.cuda.PtxPrinter;
import java.io.UncheckedIOException;
/** Gathers the PTX of the kernels that the simulator runs, if a folder is named for that. */
final class Assembler {
  private Assembler() {}

  static void keep(DeviceKernel kernel) {
    String ptx = PtxPrinter.print(kernel);
    String folder = System.getProperty("jera.simulator.ptx");
    if (folder != null) {
      try {
        Files.writeString(Path.of(folder, kernel.name() + "_" + Integer.toHexString(ptx.hashCode()) + ".ptx"), ptx);
      } catch (IOException failed) {
        throw new UncheckedIOException(failed);
      }
    }
  }
}
