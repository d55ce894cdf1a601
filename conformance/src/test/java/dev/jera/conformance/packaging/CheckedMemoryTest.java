package dev.jera.conformance.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.conformance.packaging.Processes.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checking mode holds for a whole JVM, so these tests start their own. */
class CheckedMemoryTest {
  @TempDir Path directory;

  @Test
  void kernelsStayWithinTheirBlocks() throws Exception {
    Path programs = Processes.ROOT.resolve("src/test/futhark");
    Outcome outcome =
        jera(
            "",
            "test",
            "--vectors=always",
            programs.resolve("memory").toString(),
            programs.resolve("loops").toString(),
            programs.resolve("kernels").toString());
    assertEquals(0, outcome.status(), outcome.out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"never", "always"})
  void aStrayAccessIsCaught(String vectors) throws Exception {
    Files.writeString(
        directory.resolve("stray.fut"),
        "def main (n: i64) = let xs = opaque (iota n) in tabulate n (\\i -> #[unsafe] xs[i + 1])");
    Outcome outcome = jera("64", "run", "--allow-unsafe", "--vectors=" + vectors, "stray.fut");
    assertTrue(outcome.err().contains("in a block of 512"), outcome.err());
  }

  private Outcome jera(String input, String... arguments) throws Exception {
    Stream<String> java =
        Stream.of(
            Processes.tool("java"),
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "-Djera.checkMemory=true",
            "-cp",
            Processes.CLASS_PATH,
            "dev.jera.cli.Main");
    return Processes.run(
        directory, input, Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
  }
}
