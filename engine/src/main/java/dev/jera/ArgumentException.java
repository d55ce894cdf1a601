package dev.jera;

/** A call or an interface does not fit the entry point that it names. Nothing was consumed. */
public final class ArgumentException extends JeraException {
  private static final long serialVersionUID = 1;

  ArgumentException(String message) {
    super(message);
  }
}
