package dev.jera;

import dev.jera.pipeline.Loader;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Loads Futhark programs.
 *
 * {@snippet :
 * float[] doubled = Engine.load("def main (xs: []f32) = map (* 2) xs").call("main", new float[] {1, 2});
 * }
 *
 * <p>Each method throws {@link CompileException} for a program that is not valid, {@link
 * UnavailableException} for a back end that cannot be used, and {@link UncheckedIOException} for a
 * first file that cannot be read.
 */
public final class Engine {
  private Engine() {}

  public static Program load(String source) {
    return load(source, Options.defaults());
  }

  /** Compiles source text. It can import files only if {@link Options#importRoot} is set. */
  public static Program load(String source, Options options) {
    return Program.load(Loader.ofText(source, options.imports()), options);
  }

  public static Program load(Path file) {
    return load(file, Options.defaults());
  }

  /** Compiles a file, with the files that it imports. */
  public static Program load(Path file, Options options) {
    return Program.load(Loader.ofFile(file), options);
  }

  /** Compiles text that was gathered earlier, and reads no files. */
  public static Program load(Sources sources, Options options) {
    return Program.load(sources.loader(), options);
  }

  public static Program loadResource(Class<?> owner, String name) {
    return loadResource(owner, name, Options.defaults());
  }

  /** Compiles a resource, named as for {@link Class#getResource}, with those that it imports. */
  public static Program loadResource(Class<?> owner, String name, Options options) {
    return Program.load(Loader.ofResource(owner, name), options);
  }

  public static Program watch(Path file) {
    return watch(file, Options.defaults());
  }

  /** Like {@link #watch(Path, Options, Consumer)}, and logs broken edits as warnings. */
  public static Program watch(Path file, Options options) {
    return watch(file, options, Engine::log);
  }

  /**
   * Compiles a file, and again whenever it or one of its imports is saved. Each call runs, from
   * start to end, on the newest version that compiled. The listener runs on a background thread.
   */
  public static Program watch(Path file, Options options, Consumer<Reload> listener) {
    return Program.watch(file, options, listener);
  }

  private static void log(Reload reload) {
    System.getLogger("dev.jera")
        .log(
            reload.failure().isPresent() ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG,
            reload
                .failure()
                .map(
                    failure -> "Kept the last good " + reload.file() + ":\n" + failure.getMessage())
                .orElse("Reloaded " + reload.file()));
  }
}
