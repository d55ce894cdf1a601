package dev.jera.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.diagnostic.Diagnostic;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;

/** The three streams of a command, and whether a person is at the other end. */
record Console(InputStream in, OutputStream out, PrintStream err, boolean isTerminal) {
  /** Standard output, for text. */
  PrintStream text() {
    return new PrintStream(out, true, UTF_8);
  }

  void warn(List<Diagnostic> warnings) {
    warnings.forEach(warning -> err.println(warning.render()));
  }
}
