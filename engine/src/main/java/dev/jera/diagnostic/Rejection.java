package dev.jera.diagnostic;

/** Stops compilation at the first error in a program. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Diagnostic diagnostic;

  public Rejection(Diagnostic diagnostic) {
    this.diagnostic = diagnostic;
  }

  public Rejection(Diagnostic.Kind kind, Span span, String message) {
    this(new Diagnostic(kind, span, message));
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  @Override
  public String getMessage() {
    return diagnostic.render();
  }
}
