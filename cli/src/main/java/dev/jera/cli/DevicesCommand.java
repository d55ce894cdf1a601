package dev.jera.cli;

import dev.jera.pipeline.Host;
import dev.jera.runtime.Failure;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Lists what {@code --device} can pick. */
@Command(name = "devices", description = "List the devices of the GPU back ends.")
final class DevicesCommand implements Callable<Integer> {
  private final Console console;

  DevicesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    for (String backend : List.of("cuda", "opencl")) {
      try {
        List<String> names = Host.provider(backend).devices();
        for (int number = 0; number < names.size(); number++) {
          console.text().println(backend + " " + number + ": " + names.get(number));
        }
      } catch (Failure.Unavailable missing) {
        console.text().println(backend + ": " + missing.getMessage());
      }
    }
    return 0;
  }
}
