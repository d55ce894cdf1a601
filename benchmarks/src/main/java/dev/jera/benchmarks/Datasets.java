package dev.jera.benchmarks;

import dev.jera.cli.data.Invocation;
import dev.jera.cli.testing.TestCase;
import dev.jera.cli.testing.TestFile;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Host;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Times a dataset of any program: {@code Datasets -p file=FILE.fut -p dataset=NAME}. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class Datasets extends Defaults {
  @Param("examples/dot.fut")
  public String file;

  /** The name of a test case, or {@code last}. */
  @Param("last")
  public String dataset;

  @Param("multicore")
  public String backend;

  private Invocation invocation;

  @Setup
  public void prepare() throws IOException {
    TestFile program = TestFile.read(Path.of(file));
    TestCase chosen =
        program.cases().reversed().stream()
            .filter(one -> dataset.equals("last") || one.name().equals(dataset))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(file + " has no dataset " + dataset));
    var settings = new Settings(Host.cores(), Settings.Vectors.WHEN_WARM, Host.memoryLimit(), "");
    Compiled compiled =
        Pipeline.compile(
            Loader.ofFile(program.path()), new Request(backend, settings, false, false));
    invocation =
        new Invocation(compiled, chosen.entry(), program.inputs(chosen, compiled, Arena.global()));
  }

  /** Includes copying the arguments that the entry point consumes. */
  @Benchmark
  public long run() {
    return invocation.run();
  }
}
