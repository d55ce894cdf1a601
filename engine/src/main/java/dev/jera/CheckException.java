package dev.jera;

import dev.jera.runtime.Failure;
import java.util.Arrays;
import java.util.stream.Stream;

/** One of the program's run-time checks failed. The top stack frame is the Futhark line. */
public final class CheckException extends JeraException {
  private static final long serialVersionUID = 1;

  /** What was checked. */
  public enum Kind {
    INDEX,
    DIVISION,
    SIZE,
    ASSERTION,
    /** An argument of a built-in function, such as a negative size. */
    ARGUMENT
  }

  private final Kind kind;
  private final Location location;

  CheckException(Failure.Check check) {
    super(check.render());
    this.kind = Kind.valueOf(check.fault().kind().name());
    this.location = Location.of(check.fault().span());
    var top = new StackTraceElement("futhark", "check", location.file(), location.line());
    setStackTrace(
        Stream.concat(Stream.of(top), Arrays.stream(getStackTrace()))
            .toArray(StackTraceElement[]::new));
  }

  public Kind kind() {
    return kind;
  }

  public Location location() {
    return location;
  }
}
