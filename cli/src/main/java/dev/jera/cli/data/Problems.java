package dev.jera.cli.data;

import dev.jera.diagnostic.Rejection;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.PassFailure;
import dev.jera.runtime.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says what went wrong, without a stack trace where the user can mend it. */
public final class Problems {
  private Problems() {}

  /** The message for a problem that is not a fault in Jera. */
  public static Optional<String> explain(Throwable problem) {
    return Optional.ofNullable(
        switch (problem) {
          case Rejection rejection -> rejection.getMessage();
          case Failure.Check check -> check.render();
          case Failure _, BadInput _ -> "error: " + problem.getMessage();
          case UncheckedIOException wrapper ->
              explain(Objects.requireNonNull(wrapper.getCause())).orElse(null);
          case IOException failure -> "error: " + Loader.describe(failure);
          case OutOfMemoryError _ -> "error: out of memory (" + problem.getMessage() + ")";
          default -> null;
        });
  }

  /** The first line of the message, or the first frames of an internal error. */
  public static String summarise(Throwable problem) {
    return explain(problem)
        .map(message -> message.lines().findFirst().orElse(""))
        .orElseGet(() -> "internal error: " + internal(problem));
  }

  private static String internal(Throwable problem) {
    Throwable root = problem;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.toString();
    return (problem instanceof PassFailure ? problem.getMessage() + ": " : "")
        + message.substring(0, Math.min(message.length(), 400))
        + Arrays.stream(root.getStackTrace())
            .filter(frame -> !frame.getClassName().matches("java\\..*|jdk\\..*|.*\\.util\\.Lists"))
            .limit(4)
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
            .collect(Collectors.joining(" < ", " at ", ""));
  }
}
