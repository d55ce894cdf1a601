package dev.jera;

import org.jspecify.annotations.Nullable;

/** The thread was interrupted, and still is, or the call ran past {@link Options#timeout}. */
public final class CancelledException extends JeraException {
  private static final long serialVersionUID = 1;

  private final boolean timedOut;

  CancelledException(@Nullable String message, boolean timedOut) {
    super(message);
    this.timedOut = timedOut;
  }

  public boolean timedOut() {
    return timedOut;
  }
}
