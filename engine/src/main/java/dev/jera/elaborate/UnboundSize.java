package dev.jera.elaborate;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;

/** Abandons the evaluation of a size that mentions a name without a value. */
final class UnboundSize extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Span span;

  UnboundSize(Span span) {
    super(null, null, false, false);
    this.span = span;
  }

  Rejection rejection() {
    return new Rejection(
        Diagnostic.Kind.SIZE, span, "a size is needed here before it has been computed");
  }
}
