package dev.jera.conformance.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What Jazzer calls, for {@code bin/fuzz}. The system property {@code fuzz} names the target. */
public final class Fuzzer {
  private static final Target TARGET = Target.named(System.getProperty("fuzz"));

  private Fuzzer() {}

  /** Puts the seeds in the directory {@code corpus}. */
  public static void fuzzerInitialize() throws IOException {
    for (byte[] seed : TARGET.seeds()) {
      Files.write(Path.of("corpus", "seed" + Arrays.hashCode(seed)), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    TARGET.accepts(bytes);
  }
}
