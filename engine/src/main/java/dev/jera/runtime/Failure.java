package dev.jera.runtime;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Fault;

/** A call stopped before its end. The API turns this into one of its own exceptions. */
public abstract sealed class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Failure(String message) {
    super(message);
  }

  /** One of the program's checks failed. */
  public static final class Check extends Failure {
    private static final long serialVersionUID = 1;

    private final transient Fault fault;
    private final long[] values;

    public Check(Fault fault, long... values) {
      super(fault.message(values));
      this.fault = fault;
      this.values = values.clone();
    }

    public Fault fault() {
      return fault;
    }

    public long[] values() {
      return values.clone();
    }

    /** The message with its place and line of source, in the form of the compiler's errors. */
    public String render() {
      return new Diagnostic(Diagnostic.Kind.CHECK, fault.span(), String.valueOf(getMessage()))
          .render();
    }
  }

  /** Memory or stack ran out. */
  public static final class Exhausted extends Failure {
    private static final long serialVersionUID = 1;

    public Exhausted(String message) {
      super(message);
    }
  }

  /** The calling thread was interrupted. */
  public static final class Interrupted extends Failure {
    private static final long serialVersionUID = 1;

    public Interrupted() {
      super("the call was interrupted");
    }
  }

  /** A driver or device is missing, or lacks something that the program needs. */
  public static final class Unavailable extends Failure {
    private static final long serialVersionUID = 1;

    public Unavailable(String message) {
      super(message);
    }
  }
}
