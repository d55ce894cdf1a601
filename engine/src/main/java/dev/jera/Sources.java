package dev.jera;

import dev.jera.diagnostic.Source;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Profile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The text of a program and of all that it imports, to load later or on another machine. The
 * factories check the program, and throw what {@link Engine}'s methods do.
 *
 * @param imports by their paths from the first file's directory
 */
public record Sources(File root, Map<String, File> imports) implements Serializable {
  /** A file's text, and the name that messages give it. */
  public record File(String name, String text) implements Serializable {}

  public Sources {
    imports = Collections.unmodifiableMap(new TreeMap<>(imports));
  }

  public static Sources of(String text) {
    return gather(Loader.ofText(text, Options.defaults().imports()));
  }

  public static Sources of(Path file) {
    return gather(Loader.ofFile(file));
  }

  public static Sources ofResource(Class<?> owner, String name) {
    return gather(Loader.ofResource(owner, name));
  }

  private static Sources gather(Loader loader) {
    var roots = new File[1];
    var imports = new TreeMap<String, File>();
    Loader recording =
        new Loader() {
          @Override
          public Source root() throws IOException {
            Source source = loader.root();
            roots[0] = new File(source.name(), source.text());
            return source;
          }

          @Override
          public Source read(String path) throws IOException {
            Source source = loader.read(path);
            imports.put(path, new File(source.name(), source.text()));
            return source;
          }
        };
    JeraException.translating(
        () -> Pipeline.check(recording, Options.defaults().request(new Profile())));
    return new Sources(roots[0], imports);
  }

  Loader loader() {
    return new Loader() {
      @Override
      public Source root() {
        return new Source(root.name(), root.text());
      }

      @Override
      public Source read(String path) throws IOException {
        File file = imports.get(path);
        if (file == null) {
          throw new NoSuchFileException(path);
        }
        return new Source(file.name(), file.text());
      }
    };
  }
}
