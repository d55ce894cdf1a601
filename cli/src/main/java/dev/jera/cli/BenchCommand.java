package dev.jera.cli;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.data.Json;
import dev.jera.cli.data.Problems;
import dev.jera.cli.testing.Oracle;
import dev.jera.cli.testing.Stopwatch;
import dev.jera.cli.testing.TestCase;
import dev.jera.cli.testing.TestFile;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Alarm;
import dev.jera.util.Lists;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times the datasets in test blocks. */
@Command(name = "bench", description = "Time the datasets in programs' test blocks.")
final class BenchCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Programs, or directories of them.")
  List<Path> paths = List.of();

  @Option(
      names = {"-r", "--runs"},
      paramLabel = "N",
      description = "The fewest measured runs; 10 by default.")
  int runs = 10;

  @Option(names = "--no-convergence-phase", description = "Measure exactly that many runs.")
  boolean fixedRuns;

  @Option(
      names = "--convergence-max-seconds",
      paramLabel = "SECONDS",
      description = "The longest wait for a precise mean; 10 by default.")
  int patience = 10;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "For all runs of a dataset.")
  int timeout = -1;

  @Option(
      names = {"-e", "--entry-point"},
      paramLabel = "NAME",
      description = "Time only this entry point.")
  List<String> entries = new ArrayList<>();

  @Option(
      names = "--exclude-case",
      paramLabel = "TAG",
      description = "Leave out what has this tag.")
  List<String> excluded = new ArrayList<>();

  @Option(names = "--ignore-files", paramLabel = "REGEX", description = "Leave out these paths.")
  List<Pattern> ignored = new ArrayList<>();

  @Option(names = "--json", paramLabel = "FILE", description = "Write every time to this file.")
  @Nullable Path json;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;
  private final Map<String, Map<String, Map<String, Object>>> results = new LinkedHashMap<>();
  private boolean failed;

  BenchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    try {
      for (Path path : TestFile.find(paths)) {
        if (ignored.stream().noneMatch(pattern -> pattern.matcher(path.toString()).find())) {
          bench(TestFile.read(path));
        }
      }
    } finally {
      if (json != null) {
        Files.writeString(json, Json.write(results) + "\n");
      }
    }
    return failed ? 1 : 0;
  }

  private boolean isWanted(TestFile file, TestCase testCase) {
    List<String> tags = Lists.concat(file.tags(), testCase.tags());
    return !tags.contains("nobench")
        && Collections.disjoint(tags, Lists.concat(excluded, TestFile.excludedOn(engine.backend)))
        && (entries.isEmpty() || entries.contains(testCase.entry()))
        && !(testCase.expectation() instanceof TestCase.Expectation.FailedCheck);
  }

  private void bench(TestFile file) throws IOException {
    List<TestCase> cases = Lists.filter(file.cases(), testCase -> isWanted(file, testCase));
    if (cases.isEmpty()) {
      return;
    }
    Request tuned = file.tune(engine.request());
    try (Compiled program = Pipeline.compile(Loader.ofFile(file.path()), tuned);
        var oracle = new Oracle(file, tuned)) {
      for (TestCase testCase : cases) {
        String title =
            file.path() + (testCase.entry().equals("main") ? "" : ":" + testCase.entry());
        if (!results.containsKey(title)) {
          console.text().println(title);
        }
        results
            .computeIfAbsent(title, _ -> new LinkedHashMap<>())
            .computeIfAbsent("datasets", _ -> new LinkedHashMap<>())
            .put(testCase.name(), report(file, testCase, program, oracle));
      }
    }
  }

  /** Prints a dataset's line, and gives its JSON: the times, or what went wrong. */
  private Object report(TestFile file, TestCase testCase, Compiled program, Oracle oracle) {
    String label = "  %-40s ".formatted(testCase.name() + ":");
    Consumer<String> progress =
        text -> console.err().print(console.isTerminal() ? "\r\033[K" + text : "");
    var stopwatch =
        new Stopwatch(
            Math.max(runs, 1),
            Duration.ofSeconds(fixedRuns ? 0 : patience),
            text -> progress.accept(label + text));
    var alarm = new Alarm(Duration.ofSeconds(timeout < 0 ? Long.MAX_VALUE : timeout));
    try (alarm;
        Arena arena = Arena.ofConfined()) {
      List<Data> inputs = file.inputs(testCase, program, arena);
      Stopwatch.Times times;
      try (var invocation = new Invocation(program, testCase.entry(), inputs)) {
        times = stopwatch.measure(invocation::run);
        Optional<String> wrong =
            oracle.difference(testCase, inputs, invocation.results(arena), arena);
        if (wrong.isPresent()) {
          throw new BadInput(wrong.get());
        }
      }
      progress.accept("");
      console
          .text()
          .printf(
              Locale.ROOT,
              "%s%12.1f us (95%% within %.1f; %d runs)%n",
              label,
              times.mean() / 1e3,
              times.margin() / 1e3,
              times.nanoseconds().size());
      List<Long> microseconds = Lists.map(times.nanoseconds(), time -> (time + 500) / 1000);
      return Json.object("runtimes", microseconds, "bytes", Map.of());
    } catch (IOException | RuntimeException problem) {
      String reason =
          alarm.rang() ? "not done within " + timeout + " s" : Problems.summarise(problem);
      progress.accept("");
      console.text().println(label + reason);
      failed = true;
      return reason;
    }
  }
}
