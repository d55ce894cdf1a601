package dev.jera.examples;

import dev.jera.Engine;
import dev.jera.JeraException;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.Reload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Redraws a picture whenever its program is saved. Usage: {@code LivePicture [FILE.fut]}. */
public final class LivePicture {
  /** What the program must provide. The binding outlives every reload. */
  interface Artist {
    int[][] draw(long height, long width);
  }

  private LivePicture() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path source = Path.of(arguments.length > 0 ? arguments[0] : "examples/picture.fut");
    follow(source, Path.of("picture.png"), System.out::println);
  }

  /** Draws until the thread is interrupted. */
  static void follow(Path source, Path picture, Consumer<String> report)
      throws IOException, InterruptedException {
    var edits = new LinkedBlockingQueue<Reload>();
    Options options = Options.defaults().timeout(Duration.ofSeconds(20));
    try (Program live = Engine.watch(source, options, edits::add)) {
      Artist artist = live.bind(Artist.class);
      Optional<RuntimeException> broken = Optional.empty();
      while (true) {
        try {
          if (broken.isEmpty()) {
            Png.write(artist.draw(600, 900), picture);
          }
        } catch (JeraException failure) {
          broken = Optional.of(failure);
        }
        report.accept(broken.map(Throwable::getMessage).orElse("Drew " + picture));
        broken = edits.take().failure();
      }
    }
  }
}
