package dev.jera.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jera.cli.testing.TestFile;
import dev.jera.cli.testing.Tester;
import dev.jera.cli.testing.Verdict;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every program under {@code src/test/futhark} in every way that this machine allows. */
class ProgramsTest {
  private static final Path PROGRAMS = Path.of(System.getProperty("jera.root"), "src/test/futhark");
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @TestFactory
  Stream<DynamicNode> interpreter() throws IOException {
    return on(Request.INTERPRETER, 1, Settings.Vectors.NEVER);
  }

  @TestFactory
  Stream<DynamicNode> scalarOnOneThread() throws IOException {
    return on(Request.MULTICORE, 1, Settings.Vectors.NEVER);
  }

  @TestFactory
  Stream<DynamicNode> scalarOnEightThreads() throws IOException {
    return on(Request.MULTICORE, 8, Settings.Vectors.NEVER);
  }

  @TestFactory
  Stream<DynamicNode> vectorOnOneThread() throws IOException {
    return on(Request.MULTICORE, 1, Settings.Vectors.ALWAYS);
  }

  @TestFactory
  Stream<DynamicNode> vectorOnEightThreads() throws IOException {
    return on(Request.MULTICORE, 8, Settings.Vectors.ALWAYS);
  }

  @TestFactory
  Stream<DynamicNode> opencl() throws IOException {
    return on("opencl", 1, Settings.Vectors.NEVER);
  }

  @TestFactory
  Stream<DynamicNode> cuda() throws IOException {
    return on("cuda", 1, Settings.Vectors.NEVER);
  }

  private static Stream<DynamicNode> on(String backend, int threads, Settings.Vectors vectors)
      throws IOException {
    var request = new Request(backend, new Settings(threads, vectors, 2L << 30, ""), false, true);
    try {
      Pipeline.compile(Loader.ofText("def main = 1i32", Optional.empty()), request).close();
    } catch (Failure.Unavailable missing) {
      if (backend.equals(Request.MULTICORE)) {
        throw missing;
      }
      System.out.println("Skipping " + backend + ": " + missing.getMessage());
      return Stream.of(DynamicTest.dynamicTest(backend, () -> abort(missing.getMessage())));
    }
    var tester = new Tester(request, Tester.Depth.RUN, false, List.of(), List.of());
    return TestFile.find(List.of(PROGRAMS)).stream()
        .map(
            file ->
                DynamicTest.dynamicTest(
                    PROGRAMS.relativize(file).toString(), () -> run(tester, file)));
  }

  private static void run(Tester tester, Path file) {
    Verdict verdict = assertTimeoutPreemptively(LIMIT, () -> tester.test(file), file::toString);
    assumeTrue(verdict.outcome() != Verdict.Outcome.SKIPPED, verdict.reason());
    assertEquals(Verdict.PASSED, verdict, PROGRAMS.relativize(file).toString());
  }
}
