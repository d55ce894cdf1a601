package dev.jera;

import dev.jera.diagnostic.Rejection;
import dev.jera.runtime.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program could not be loaded, or a call failed. A program stays usable after a failed call. */
public abstract sealed class JeraException extends RuntimeException
    permits ArgumentException,
        CancelledException,
        CheckException,
        CompileException,
        ExhaustedException,
        UnavailableException {
  private static final long serialVersionUID = 1;

  JeraException(@Nullable String message) {
    super(message);
  }

  /** The API's form of one of the engine's exceptions. Any other is given back as it is. */
  static RuntimeException translate(RuntimeException problem) {
    return switch (problem) {
      case Rejection rejection -> new CompileException(rejection.diagnostic());
      case Failure.Check check -> new CheckException(check);
      case Failure.Exhausted _ -> new ExhaustedException(problem.getMessage());
      case Failure.Interrupted _ -> new CancelledException(problem.getMessage(), false);
      case Failure.Unavailable _ -> new UnavailableException(problem.getMessage());
      default -> problem;
    };
  }

  static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (Rejection | Failure problem) {
      throw translate(problem);
    }
  }
}
