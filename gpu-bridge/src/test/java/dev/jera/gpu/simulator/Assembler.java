package dev.jera.gpu.simulator;

import dev.jera.gpu.cuda.PtxPrinter;
import dev.jera.gpu.kernel.DeviceKernel;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the PTX of the kernels that the simulator runs, for NVIDIA's assembler to check. */
public final class Assembler {
  private static final Set<String> MODULES = Collections.synchronizedSet(new LinkedHashSet<>());

  private Assembler() {}

  static void keep(DeviceKernel kernel) {
    MODULES.add(PtxPrinter.print(kernel));
  }

  /** Where {@code ptxas} is, if it is installed. */
  public static Optional<Path> find() {
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)),
            Stream.of("/usr/local/cuda/bin"))
        .map(folder -> Path.of(folder, "ptxas"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** All the kernels so far as one module, which assembles far sooner than each alone. */
  public static String module() {
    var module = new StringBuilder();
    int number = 0;
    for (String ptx : List.copyOf(MODULES)) {
      String entry = module.isEmpty() ? ptx : ptx.substring(ptx.indexOf(".visible"));
      module.append(entry.replace(".entry jera_", ".entry jera" + number++ + "_"));
    }
    // Some kernels need the newer target.
    return ".version 8.3\n.target sm_90\n" + module.substring(module.indexOf(".address_size"));
  }
}
