package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import java.util.HashMap;
import java.util.Map;

/** Guesses how often loops run. Small sizes are literals by now, so an unknown one is large. */
public final class Trips {
  public static final double OF_WHILE = 16;
  private static final double UNKNOWN = 256;

  private final Map<Local, Double> known = new HashMap<>();

  public double of(Code.For loop) {
    if (loop.to() instanceof Term.Literal(Constant to)) {
      long from = loop.from() instanceof Term.Literal(Constant start) ? start.bits() : 0;
      return Math.clamp((double) to.bits() - (double) from, 0, 16 * UNKNOWN);
    }
    return known.getOrDefault(loop.index(), UNKNOWN);
  }

  /** For the loop with this index, whose bounds do not show it. */
  public void expect(Local index, double trips) {
    known.put(index, trips);
  }
}
