package dev.jera;

import org.jspecify.annotations.Nullable;

/** A back end, a driver or a device is missing, or lacks something that the program needs. */
public final class UnavailableException extends JeraException {
  private static final long serialVersionUID = 1;

  UnavailableException(@Nullable String message) {
    super(message);
  }
}
