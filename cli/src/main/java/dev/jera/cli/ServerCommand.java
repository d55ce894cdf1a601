package dev.jera.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.cli.server.Server;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Profile;
import dev.jera.pipeline.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Serves a program over standard input and output. */
@Command(name = "server", description = "Speak Futhark's server protocol for a program.")
final class ServerCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Option(
      names = {"-P", "--profile"},
      description = "Time kernels, for the report command.")
  boolean profiles;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;

  ServerCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    var profile = new Profile();
    Request request = engine.request(profiles ? Optional.of(profile) : Optional.empty());
    new Server(Loader.ofFile(file), request, profile, console.text())
        .serve(new BufferedReader(new InputStreamReader(console.in(), UTF_8)));
    return 0;
  }
}
