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
    ASSERTION
  }

  private final Kind kind;
  private final Location location;
  private final long[] values;

  CheckException(Failure.Check check) {
    super(check.render());
    this.kind = Kind.valueOf(check.fault().kind().name());
    this.location = Location.of(check.fault().span());
    this.values = check.values();
    var top = new StackTraceElement("futhark", "check", location.file(), location.line());
    setStackTrace(
        Stream.concat(Stream.of(top), Arrays.stream(getStackTrace()))
            .toArray(StackTraceElement[]::new));
  }

  public Kind kind() {
    return kind;
  }

  /** The indices and sizes that the message gives, in its order. */
  public long[] values() {
    return values.clone();
  }

  public Location location() {
    return location;
  }
}
