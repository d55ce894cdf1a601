package dev.jera.cli.data;

/** Something that the user gave is malformed. The message says all that they need. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInput(String message) {
    super(message);
  }
}
