package dev.jera.cli.testing;

import dev.jera.cli.data.Comparison;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.testing.TestCase.Expectation;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Alarm;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Holds results against what their case expects. For {@code auto output} that is the interpreter's
 * where it is quick enough, and otherwise those of scalar code on one thread.
 */
public final class Oracle implements AutoCloseable {
  private static final long MOST_INTERPRETED_ELEMENTS = 100_000;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final TestFile file;

  private final Request request;
  private final Map<String, Compiled> programs = new TreeMap<>();

  public Oracle(TestFile file, Request request) {
    this.file = file;

    this.request = request;
  }

  /** Says what is wrong with the results of a run that succeeded, if anything is. */
  public Optional<String> difference(
      TestCase testCase, List<Data> inputs, List<Data> results, Arena arena) throws IOException {
    return switch (testCase.expectation()) {
      case Expectation.Success _ -> Optional.empty();
      case Expectation.FailedCheck(String pattern) ->
          Optional.of("succeeded, but should fail with: " + pattern);
      case Expectation.Output(TestCase.Values values) ->
          Comparison.difference(file.reader(values, arena).all(), results);
      case Expectation.Automatic _ when request.isInterpreted() -> Optional.empty();
      case Expectation.Automatic _ ->
          Comparison.difference(automatic(testCase, inputs, arena), results);
    };
  }

  private List<Data> automatic(TestCase testCase, List<Data> inputs, Arena arena) {
    long elements = inputs.stream().mapToLong(Data::count).sum();
    if (elements <= MOST_INTERPRETED_ELEMENTS && !testCase.tags().contains("compiled")) {
      Compiled interpreted = program(Request.INTERPRETER);
      var alarm = new Alarm(PATIENCE);
      try (alarm) {
        return Invocation.call(interpreted, testCase.entry(), inputs, arena);
      } catch (Failure.Interrupted interrupted) {
        if (!alarm.rang()) {
          throw interrupted;
        }
      }
    }
    return Invocation.call(program(Request.MULTICORE), testCase.entry(), inputs, arena);
  }

  private Compiled program(String backend) {
    var plain = new Settings(1, Settings.Vectors.NEVER, request.settings().memoryLimit(), "");
    return programs.computeIfAbsent(
        backend,
        _ ->
            Pipeline.compile(
                Loader.ofFile(file.path()),
                new Request(backend, plain, request.allowUnsafe(), false).tuned(request.tuning())));
  }

  @Override
  public void close() {
    programs.values().forEach(Compiled::close);
  }
}
