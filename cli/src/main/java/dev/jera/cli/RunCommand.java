package dev.jera.cli;

import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.DataWriter;
import dev.jera.cli.data.Input;
import dev.jera.cli.data.Invocation;
import dev.jera.core.ValueType.Leaf;
import dev.jera.diagnostic.Rejection;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Profile;
import dev.jera.pipeline.Request;
import dev.jera.pipeline.Watcher;
import dev.jera.runtime.Alarm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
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

  @Option(
      names = {"-P", "--profile"},
      description = "Print the time in each kernel.")
  boolean profiles;

  @Option(names = "--watch", description = "Run again whenever the program is saved.")
  boolean watches;

  @Option(names = "-w", description = "Do not print warnings.")
  boolean quiet;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;
  private final Profile profile = new Profile();
  private @Nullable Input input;

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Request request =
        engine.request(profiles ? Optional.of(profile) : Optional.empty()).only(entry);
    try (Arena inputArena = Arena.ofConfined()) {
      if (watches) {
        watch(new Watcher(file, request), inputArena);
      } else {
        run(Pipeline.compile(Loader.ofFile(file), request), inputArena);
      }
    }
    return 0;
  }

  /** Runs each version until it is done or the next is saved. Ends when interrupted. */
  private void watch(Watcher watcher, Arena inputArena) {
    var versions = new LinkedBlockingQueue<Compiled>();
    var running = new AtomicReference<@Nullable Alarm>();
    try {
      versions.add(watcher.compile());
    } catch (Rejection rejection) {
      Main.report(console, rejection);
    }
    Thread following =
        watcher.start(
            compiled -> {
              Optional.ofNullable(running.get()).ifPresent(Alarm::ring);
              versions.add(compiled);
            },
            failure -> Main.report(console, failure));
    try {
      while (true) {
        Compiled next = versions.take();
        try (var superseded = new Alarm()) {
          running.set(superseded);
          run(next, inputArena);
        } catch (IOException | RuntimeException problem) {
          Main.report(console, problem);
        }
      }
    } catch (InterruptedException _) {
      following.interrupt();
    }
  }

  private List<Data> read(Compiled program, Arena inputArena, Arena arena) throws IOException {
    List<Leaf> leaves = Invocation.entryPoint(program, entry).parameterLeaves();
    if (leaves.isEmpty()) {
      return List.of();
    }
    if (input == null) {
      if (console.isTerminal()) {
        console.err().println("Type the arguments of " + entry + ", then Ctrl-D.");
      }
      input = Input.ofStream("<stdin>", console.in(), inputArena);
    }
    return new DataReader(input.fromStart(), arena).all(leaves);
  }

  /** Runs a program and closes it. */
  private void run(Compiled program, Arena inputArena) throws IOException {
    console.warn(quiet ? List.of() : program.warnings());
    try (program;
        Arena arena = Arena.ofConfined();
        var invocation = new Invocation(program, entry, read(program, inputArena, arena))) {
      if (runs > 0) {
        invocation.run();
      }
      profile.clear();
      var times = new StringBuilder();
      for (int run = 0; run < Math.max(runs, 1); run++) {
        times.append((invocation.run() + 500) / 1000).append('\n');
      }
      if (timesFile != null) {
        Files.writeString(timesFile, times);
      }
      print(silent ? List.of() : invocation.results(arena));
    }
    if (profiles) {
      printProfile();
    }
  }

  private void print(List<Data> results) throws IOException {
    var writer = new DataWriter(console.out());
    for (Data result : results) {
      if (binary) {
        writer.binary(result);
      } else {
        writer.text(result);
      }
    }
  }

  private void printProfile() {
    console.err().printf("%12s %9s  %s%n", "total (us)", "launches", "kernel");
    for (Profile.Kernel kernel : profile.kernels()) {
      long total = kernel.total().toNanos() / 1000;
      console
          .err()
          .printf("%12s %9s  %s at %s%n", total, kernel.launches(), kernel.name(), kernel.span());
    }
  }
}
