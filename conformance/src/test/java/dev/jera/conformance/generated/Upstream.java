package dev.jera.conformance.generated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs generated programs on upstream's interpreter. */
final class Upstream {
  private static final Pattern INTEGER = Pattern.compile("(-?\\d+)(?:[iu]\\d+)?");

  private Upstream() {}

  static boolean isInstalled() {
    try {
      return new ProcessBuilder("futhark", "--version").start().onExit().join().exitValue() == 0;
    } catch (IOException _) {
      return false;
    }
  }

  /** What upstream prints, unless that is the expected integer or array of them. */
  static Optional<String> objection(Path file, String source, Object[] arguments, Object expected) {
    try {
      Files.writeString(file, source);
      Process process =
          new ProcessBuilder("futhark", "run", "-w", file.toString())
              .redirectErrorStream(true)
              .start();
      try (var input = process.outputWriter()) {
        input.write(Arrays.stream(arguments).map(Upstream::text).collect(joining(" ")));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      List<MatchResult> found = INTEGER.matcher(output).results().toList();
      List<Object> wanted = elements(expected).toList();
      boolean agrees =
          found.size() == wanted.size()
              && IntStream.range(0, found.size())
                  .allMatch(i -> sameBits(new BigInteger(found.get(i).group(1)), wanted.get(i)));
      return agrees ? Optional.empty() : Optional.of("upstream gives " + output.strip());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static boolean sameBits(BigInteger found, Object wanted) {
    return List.of(found.byteValue(), found.shortValue(), found.intValue(), found.longValue())
        .contains(wanted);
  }

  private static String text(Object value) {
    return value.getClass().isArray()
        ? elements(value).map(Upstream::text).collect(joining(", ", "[", "]"))
        : value + (value instanceof Long ? "i64" : "i32");
  }

  private static Stream<Object> elements(Object value) {
    return value.getClass().isArray()
        ? IntStream.range(0, Array.getLength(value))
            .boxed()
            .flatMap(i -> elements(Array.get(value, i)))
        : Stream.of(value);
  }
}
