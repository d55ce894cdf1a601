package dev.jera.core;

import dev.jera.diagnostic.Span;
import java.util.Set;

/** Where in the source a parallel construct stands, and what its attributes ask for. */
public record Origin(Span span, Set<Hint> hints) {
  public static final Origin NONE = new Origin(Span.NONE, Set.of());

  /** The attributes that steer kernel extraction. */
  public enum Hint {
    SEQUENTIAL_OUTER,
    SEQUENTIAL_INNER
  }
}
