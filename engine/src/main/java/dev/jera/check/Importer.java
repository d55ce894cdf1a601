package dev.jera.check;

import dev.jera.diagnostic.Source;
import java.io.IOException;

/** Reads the files that a program imports. */
@FunctionalInterface
public interface Importer {
  /** For source that is not in a file: it may import the prelude's files and nothing else. */
  Importer NONE =
      _ -> {
        throw new IOException("this program was given as text, with no directory to import from");
      };

  /**
   * Reads one file. It is asked once for each.
   *
   * @param path normalised, ending in {@code .fut}, and relative to the root file's directory
   */
  Source read(String path) throws IOException;
}
