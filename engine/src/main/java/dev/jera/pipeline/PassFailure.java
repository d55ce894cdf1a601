package dev.jera.pipeline;

/** A pass crashed, or broke an invariant. This is never the program's fault. */
public final class PassFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  PassFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
