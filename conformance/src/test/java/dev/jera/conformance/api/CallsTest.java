package dev.jera.conformance.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.Backend;
import dev.jera.CancelledException;
import dev.jera.CheckException;
import dev.jera.CompileException;
import dev.jera.Engine;
import dev.jera.ExhaustedException;
import dev.jera.KernelTime;
import dev.jera.Location;
import dev.jera.Options;
import dev.jera.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Failures, limits, threads and profiles. */
@Timeout(120)
class CallsTest {
  private static final String SOURCE =
      """
      entry pick (xs: []i32) (is: []i64) = map (\\i -> xs[i]) is
      entry divide (a: i32) (b: i32) = a / b
      entry forever (x: i32) = loop x while x >= 0 do (x + 1) % 7
      entry squares (n: i64) = i64.sum (map (\\i -> i * i) (iota n))
      entry huge (n: i64) = iota n
      """;

  interface Later {
    CompletableFuture<Long> squares(long n);

    CompletableFuture<Integer> forever(int x);
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aFailedCheckNamesItsPlaceAndTheNextCallWorks(Backend backend) {
    try (Program program = Backends.load(SOURCE, backend)) {
      var indices = new long[100_000];
      indices[77_777] = 12;
      var failed =
          assertThrows(CheckException.class, () -> program.call("pick", new int[3], indices));
      assertEquals(CheckException.Kind.INDEX, failed.kind());
      assertEquals(1, failed.location().line());
      assertTrue(failed.getMessage().lines().findFirst().orElseThrow().matches(".*12.*3.*"));
      var division = assertThrows(CheckException.class, () -> program.call("divide", 1, 0));
      assertEquals(2, division.getStackTrace()[0].getLineNumber());
      assertEquals(3, program.<Integer>call("divide", 7, 2));
    }
  }

  @Test
  void anInvalidProgramIsRefusedWithItsPlace() {
    var refused = assertThrows(CompileException.class, () -> Engine.load("\ndef main = nothing"));
    assertEquals(new Location("<source>", 2, 12), refused.location());
  }

  @Test
  void textImportsOnlyFromItsRoot(@TempDir Path directory) throws IOException {
    Path root = Files.createDirectory(directory.resolve("root"));
    Files.writeString(root.resolve("inside.fut"), "def x = 1i32");
    Files.writeString(directory.resolve("outside.fut"), "def x = 2i32");
    Options options = Options.defaults().importRoot(root);
    assertEquals(1, Engine.load("import \"inside\" def main = x", options).<Integer>call("main"));
    assertThrows(CompileException.class, () -> Engine.load("import \"inside\" def main = x"));
    assertThrows(
        CompileException.class, () -> Engine.load("import \"../outside\" def main = x", options));
  }

  @ParameterizedTest
  @EnumSource(names = {"MULTICORE", "INTERPRETER"})
  void aTimeoutStopsAnEndlessLoop(Backend backend) {
    Options options = Options.defaults().backend(backend).timeout(Duration.ofMillis(200));
    try (Program program = Engine.load(SOURCE, options)) {
      assertTrue(
          assertThrows(CancelledException.class, () -> program.call("forever", 1)).timedOut());
      assertFalse(Thread.interrupted());
    }
  }

  @Test
  void cancellingFuturesFreesTheirThreads() throws Exception {
    try (Program program = Engine.load(SOURCE)) {
      Later later = program.bind(Later.class);
      int threads = Math.max(4, Runtime.getRuntime().availableProcessors());
      for (int i = 0; i < threads; i++) {
        var _ = later.forever(1).orTimeout(200, TimeUnit.MILLISECONDS);
      }
      assertEquals(14, later.squares(4).get());
      var failed = program.callAsync(Integer.class, "divide", 1, 0);
      assertInstanceOf(
          CheckException.class, assertThrows(ExecutionException.class, failed::get).getCause());
    }
  }

  @Test
  void aHugeArrayThrowsAndTheProgramLives() {
    try (Program program = Engine.load(SOURCE)) {
      assertThrows(ExhaustedException.class, () -> program.call("huge", 1L << 40));
      assertArrayEquals(new long[] {0, 1}, program.<long[]>call("huge", 2));
    }
  }

  @Test
  void virtualThreadsShareOneProgram() throws Exception {
    try (Program program = Engine.load(SOURCE);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var calls =
          LongStream.range(0, 500)
              .mapToObj(i -> threads.submit(() -> program.<Long>call("squares", i * 200)))
              .toList();
      for (int i = 0; i < calls.size(); i++) {
        long n = i * 200L;
        assertEquals((n - 1) * n * (2 * n - 1) / 6, calls.get(i).get());
      }
    }
  }

  @Test
  void aClosedProgramRefusesCalls() {
    Program program = Engine.load(SOURCE);
    program.close();
    assertThrows(IllegalStateException.class, () -> program.call("squares", 1));
  }

  @Test
  void kernelsAreTimedAndRecorded(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("kernels.jfr");
    try (Program program = Engine.load(SOURCE, Options.defaults().profile(true));
        var recording = new Recording()) {
      recording.start();
      program.call("huge", 100_000);
      program.call("huge", 100_000);
      recording.dump(file);
      KernelTime kernel = program.profile().getFirst();
      assertEquals(2, kernel.launches());
      assertEquals("<source>:5", kernel.location().file() + ":" + kernel.location().line());
    }
    assertEquals(
        2,
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().equals("dev.jera.Kernel"))
            .count());
  }
}
