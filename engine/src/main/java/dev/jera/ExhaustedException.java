package dev.jera;

import org.jspecify.annotations.Nullable;

/** A call ran out of memory or of stack. What it had taken is free again. */
public final class ExhaustedException extends JeraException {
  private static final long serialVersionUID = 1;

  ExhaustedException(@Nullable String message) {
    super(message);
  }
}
