package dev.jera.cli;

import dev.jera.cli.data.BadInput;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints what the compiler makes of a program. */
@Command(name = "dump", description = "Print a program as it is after a stage of the compiler.")
final class DumpCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Option(
      names = {"-s", "--stage"},
      paramLabel = "STAGE",
      description = "A stage that --list names. By default, a report on each kernel.")
  String stage = "kernels";

  @Option(names = "--list", description = "List the stages, with the time that each pass takes.")
  boolean list;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;

  DumpCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    var names = new ArrayList<String>();
    Pipeline.inspect(
        Loader.ofFile(file),
        engine.request(),
        reached -> {
          names.add(reached.name());
          if (list) {
            String time =
                reached
                    .time()
                    .map(taken -> String.format(Locale.ROOT, "%9.1f ms", taken.toNanos() / 1e6))
                    .orElse("");
            console.text().println("%-16s%s".formatted(reached.name(), time).strip());
          } else if (reached.name().equals(stage)) {
            console.text().println(reached.text().get().stripTrailing());
            return false;
          }
          return true;
        });
    if (!list && !names.contains(stage)) {
      throw new BadInput("there is no stage " + stage + "; there are " + String.join(", ", names));
    }
    return 0;
  }
}
