package dev.jera.pipeline;

import dev.jera.core.EntryPoint;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.runtime.Executable;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;

/** A program that is ready to run. */
public record Compiled(
    List<EntryPoint> entryPoints, Executable executable, List<Diagnostic> warnings)
    implements AutoCloseable {
  public Optional<EntryPoint> entryPoint(String name) {
    return entryPoints.stream().filter(entry -> entry.name().equals(name)).findFirst();
  }

  /** What to tell someone who asks for an entry point that is not there. */
  public String missing(String name) {
    String names = String.join(", ", Lists.map(entryPoints, EntryPoint::name));
    return "there is no entry point %s; the program has %s"
        .formatted(name, names.isEmpty() ? "none" : names);
  }

  @Override
  public void close() {
    executable.close();
  }
}
