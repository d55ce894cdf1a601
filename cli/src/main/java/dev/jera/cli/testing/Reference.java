package dev.jera.cli.testing;

import dev.jera.cli.data.Data;
import dev.jera.cli.data.Invocation;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Alarm;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gives the results for {@code auto output}: the interpreter's where it is quick enough, and
 * otherwise those of scalar code on one thread.
 */
public final class Reference implements AutoCloseable {
  private static final long MOST_INTERPRETED_ELEMENTS = 100_000;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Path path;
  private final Request request;
  private final Map<String, Compiled> programs = new TreeMap<>();

  public Reference(Path path, Request request) {
    this.path = path;
    this.request = request;
  }

  public List<Data> results(TestCase testCase, List<Data> inputs, Arena arena) {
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
                Loader.ofFile(path), new Request(backend, plain, request.allowUnsafe(), false)));
  }

  @Override
  public void close() {
    programs.values().forEach(Compiled::close);
  }
}
