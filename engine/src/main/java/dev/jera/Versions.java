package dev.jera;

import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Request;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The version of a program that new calls run on. Older ones live until their calls end. */
final class Versions {
  private final Function<Compiled, Version> prepare;
  private volatile @Nullable Version current;

  Versions(Compiled first, Request request, Optional<Duration> timeout) {
    this.prepare = compiled -> new Version(compiled, request.settings().memoryLimit(), timeout);
    this.current = prepare.apply(first);
  }

  Version current() {
    Version version = current;
    if (version == null) {
      throw new IllegalStateException("the program is closed");
    }
    return version;
  }

  Version acquire() {
    Version version = current();
    while (!version.acquire()) {
      version = current();
    }
    return version;
  }

  synchronized void replace(Compiled compiled) {
    Version old = current;
    if (old == null) {
      compiled.close();
    } else {
      current = prepare.apply(compiled);
      old.retire();
    }
  }

  synchronized void close() {
    Version old = current;
    current = null;
    if (old != null) {
      old.retire();
    }
  }
}
