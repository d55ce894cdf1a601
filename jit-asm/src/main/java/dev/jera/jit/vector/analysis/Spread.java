package dev.jera.jit.vector.analysis;

/**
 * How a value differs from one lane to the next.
 *
 * @param step the difference, for {@link Kind#STEPPED}
 */
public record Spread(Kind kind, long step) {
  public static final Spread UNIFORM = new Spread(Kind.STEPPED, 0);
  public static final Spread CONSECUTIVE = new Spread(Kind.STEPPED, 1);
  public static final Spread STRIDED = new Spread(Kind.STRIDED, 0);
  public static final Spread NEARLY_CONSECUTIVE = new Spread(Kind.NEARLY_CONSECUTIVE, 0);
  public static final Spread VARYING = new Spread(Kind.VARYING, 0);

  private static final int CLOSE = 4;

  /** The first two are <i>linear</i>: a scalar for the first lane says all. */
  public enum Kind {
    /** By a constant, which may be zero. */
    STEPPED,
    /** By the same amount everywhere, known when the code runs. */
    STRIDED,
    /** By one, except where it is clamped or wraps round. */
    NEARLY_CONSECUTIVE,
    VARYING
  }

  public static Spread stepped(long step) {
    return new Spread(Kind.STEPPED, step);
  }

  public boolean isUniform() {
    return equals(UNIFORM);
  }

  public boolean isLinear() {
    return kind == Kind.STEPPED || kind == Kind.STRIDED;
  }

  /** Whether elements at such indices lie side by side, in either direction. */
  public boolean isContiguous() {
    return kind == Kind.STEPPED && Math.abs(step) == 1;
  }

  /** Whether they lie so close that whole vectors of them are worth loading and sifting. */
  public boolean isClose() {
    return kind == Kind.STEPPED && step > 1 && step <= CLOSE;
  }

  boolean isRising() {
    return equals(CONSECUTIVE) || equals(NEARLY_CONSECUTIVE);
  }

  Spread plus(Spread other) {
    if (isUniform() || other.isUniform()) {
      return isUniform() ? other : this;
    }
    if (kind == Kind.STEPPED && other.kind == Kind.STEPPED) {
      return stepped(step + other.step);
    }
    return isLinear() && other.isLinear() ? STRIDED : VARYING;
  }

  Spread times(long factor) {
    return kind == Kind.STEPPED ? stepped(step * factor) : isLinear() ? STRIDED : VARYING;
  }
}
