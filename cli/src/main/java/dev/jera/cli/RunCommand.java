package dev.jera.cli;

import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.DataWriter;
import dev.jera.cli.data.Input;
import dev.jera.cli.data.Invocation;
import dev.jera.core.ValueType.Leaf;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs an entry point on values from standard input. */
@Command(name = "run", description = "Run a program on arguments from standard input.")
final class RunCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Option(
      names = {"-e", "--entry-point"},
      paramLabel = "NAME",
      description = "The entry point; main by default.")
  String entry = "main";

  @Option(
      names = {"-b", "--binary-output"},
      description = "Print results in the binary format.")
  boolean binary;

  @Option(
      names = {"-n", "--no-print-result"},
      description = "Do not print results.")
  boolean silent;

  @Option(
      names = {"-r", "--runs"},
      paramLabel = "N",
      description = "Run N times, after one run to warm up.")
  int runs;

  @Option(
      names = {"-t", "--write-runtime-to"},
      paramLabel = "FILE",
      description = "Write each run's time in microseconds.")
  @Nullable Path timesFile;

  @Option(names = "-w", description = "Do not print warnings.")
  boolean quiet;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    try (Arena arena = Arena.ofConfined();
        Compiled program = Pipeline.compile(Loader.ofFile(file), engine.request())) {
      console.warn(quiet ? List.of() : program.warnings());
      run(program, read(program, arena));
    }
    return 0;
  }

  private List<Data> read(Compiled program, Arena arena) throws IOException {
    List<Leaf> leaves = Invocation.entryPoint(program, entry).parameterLeaves();
    return leaves.isEmpty()
        ? List.of()
        : new DataReader(Input.ofStream("<stdin>", console.in(), arena), arena).all(leaves);
  }

  private void run(Compiled program, List<Data> inputs) throws IOException {
    try (Arena arena = Arena.ofConfined();
        var invocation = new Invocation(program, entry, inputs)) {
      if (runs > 0) {
        invocation.run();
      }
      var times = new StringBuilder();
      for (int run = 0; run < Math.max(runs, 1); run++) {
        times.append((invocation.run() + 500) / 1000).append('\n');
      }
      if (timesFile != null) {
        Files.writeString(timesFile, times);
      }
      var writer = new DataWriter(console.out());
      for (Data result : silent ? List.<Data>of() : invocation.results(arena)) {
        if (binary) {
          writer.binary(result);
        } else {
          writer.text(result);
        }
      }
    }
  }
}
