package dev.jera.cli;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Type-checks programs. */
@Command(name = "check", description = "Check programs without running them.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", arity = "1..*")
  List<Path> files = List.of();

  @Option(names = "-w", description = "Do not print warnings.")
  boolean quiet;

  @Option(names = "--Werror", description = "Fail if there are warnings.")
  boolean strict;

  @Option(names = "--verify", description = "Check the compiler's IR too.")
  boolean verify;

  private final Console console;

  CheckCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    var options = new EngineOptions();
    options.verify = verify;
    int status = 0;
    for (Path file : files) {
      try {
        List<Diagnostic> warnings = Pipeline.check(Loader.ofFile(file), options.request());
        console.warn(quiet ? List.of() : warnings);
        status = Math.max(status, strict && !warnings.isEmpty() ? 1 : 0);
      } catch (RuntimeException problem) {
        status = Math.max(status, Main.report(console, problem));
      }
    }
    return status;
  }
}
