package dev.jera.conformance.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs other processes for tests. */
final class Processes {
  static final Path ROOT = Path.of(System.getProperty("jera.root"));
  static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  static final String CLASS_PATH = System.getProperty("java.class.path");

  record Outcome(int status, String out, String err) {}

  private Processes() {}

  static String tool(String name) {
    return JAVA_HOME.resolve("bin").resolve(name).toString();
  }

  static Outcome run(Path directory, String input, String... command)
      throws IOException, InterruptedException {
    Path out = directory.resolve("stdout");
    Path err = directory.resolve("stderr");
    var builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("JAVA_HOME", JAVA_HOME.toString());
    // Not a directory, so that no cache is made after the test has ended.
    builder.environment().put("XDG_CACHE_HOME", out.toString());
    Process process = builder.start();
    try {
      try (OutputStream stream = process.getOutputStream()) {
        stream.write(input.getBytes(UTF_8));
      }
      return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }
}
