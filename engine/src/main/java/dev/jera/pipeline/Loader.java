package dev.jera.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.diagnostic.Source;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;

/** Reads a program's first file, and those that it imports. */
public interface Loader {
  Source root() throws IOException;

  /** Reads a file by its path from the first file's directory. */
  Source read(String path) throws IOException;

  static Loader ofFile(Path file) {
    return ofFile(file, Loader::source);
  }

  static Loader ofFile(Path file, Reader<Path> reader) {
    return of(() -> reader.read(file), path -> reader.read(file.resolveSibling(path).normalize()));
  }

  /** Text that may import the files under a directory, and no others. */
  static Loader ofText(String text, Optional<Path> directory) {
    return of(
        () -> new Source("<source>", text),
        path -> {
          if (directory.isEmpty()) {
            throw new IOException("source given as a string imports only from Options.importRoot");
          }
          Path root = directory.get().toRealPath();
          Path file = root.resolve(path).normalize();
          if (!file.startsWith(root)) {
            throw new IOException(path + " is outside " + root);
          }
          return source(file);
        });
  }

  /** A resource of a class, which imports the resources beside it. */
  static Loader ofResource(Class<?> owner, String name) {
    String absolute =
        name.startsWith("/") ? name : "/" + owner.getPackageName().replace('.', '/') + "/" + name;
    Reader<String> reader =
        path -> {
          var parts = new ArrayDeque<String>();
          for (String part : path.split("/", -1)) {
            if (part.equals("..")) {
              parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
              parts.addLast(part);
            }
          }
          String resource = String.join("/", parts);
          URL found = owner.getResource("/" + resource);
          if (found == null) {
            throw new NoSuchFileException(resource);
          }
          try (InputStream stream = found.openStream()) {
            return new Source(resource, new String(stream.readAllBytes(), UTF_8));
          }
        };
    return of(() -> reader.read(absolute), path -> reader.read(absolute + "/../" + path));
  }

  static Source source(Path file) throws IOException {
    if (Files.size(file) > Source.LONGEST) {
      throw new IOException(
          file + " is larger than the " + Source.LONGEST + " bytes that a source file may have");
    }
    try {
      return new Source(file.toString(), Files.readString(file));
    } catch (CharacterCodingException malformed) {
      throw new IOException(file + " is not UTF-8 text; save it as UTF-8", malformed);
    }
  }

  /** Says why a file could not be used. */
  static String describe(IOException failure) {
    return switch (failure) {
      case NoSuchFileException missing -> "there is no file " + missing.getFile();
      case AccessDeniedException denied -> "no permission to use " + denied.getFile();
      default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    };
  }

  private static Loader of(Root root, Reader<String> imports) {
    return new Loader() {
      @Override
      public Source root() throws IOException {
        return root.read();
      }

      @Override
      public Source read(String path) throws IOException {
        return imports.read(path);
      }
    };
  }

  /** Reads the first file. */
  interface Root {
    Source read() throws IOException;
  }

  /** Reads the file at some kind of address. */
  interface Reader<A> {
    Source read(A address) throws IOException;
  }
}
