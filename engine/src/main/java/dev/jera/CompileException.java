package dev.jera;

import dev.jera.diagnostic.Diagnostic;

/** The program is not valid Futhark. The message shows the line and says what is wrong. */
public final class CompileException extends JeraException {
  private static final long serialVersionUID = 1;

  private final Location location;

  CompileException(Diagnostic diagnostic) {
    super(diagnostic.render());
    this.location = Location.of(diagnostic.span());
  }

  public Location location() {
    return location;
  }
}
