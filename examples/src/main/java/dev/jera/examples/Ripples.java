package dev.jera.examples;

import dev.jera.Backend;
import dev.jera.Engine;
import dev.jera.Opaque;
import dev.jera.Options;
import dev.jera.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** A simulation whose state stays on the device between calls. Usage: {@code Ripples [BACKEND]}. */
public final class Ripples {
  /** The entry points of {@code ripples.fut}. */
  interface Pond {
    Opaque drops(long size);

    Opaque advance(int steps, Opaque water);

    int[][] pixels(Opaque water);
  }

  private Ripples() {}

  public static void main(String[] arguments) throws IOException {
    String backend = arguments.length > 0 ? arguments[0] : "multicore";
    Path picture = Path.of("ripples.png");
    simulate(Backend.valueOf(backend.toUpperCase(Locale.ROOT)), 512, picture);
    System.out.println("Wrote " + picture);
  }

  static void simulate(Backend backend, int size, Path picture) throws IOException {
    Options options = Options.defaults().backend(backend);
    try (Program program = Engine.loadResource(Ripples.class, "ripples.fut", options)) {
      Pond pond = program.bind(Pond.class);
      Opaque water = pond.drops(size);
      for (int frame = 0; frame < size / 16; frame++) {
        try (Opaque old = water) {
          water = pond.advance(10, old);
        }
      }
      try (Opaque last = water) {
        Png.write(pond.pixels(last), picture);
      }
    }
  }
}
