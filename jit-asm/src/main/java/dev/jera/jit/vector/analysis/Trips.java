package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import java.util.HashMap;
import java.util.Map;

/** How often loops run. Small sizes are literals by now, so an unknown one is taken to be large. */
public final class Trips {
  public static final double OF_WHILE = 16;
  private static final double UNKNOWN = 256;

  private static final double LIKELY = 0.95;
  private static final double MOST = 16 * UNKNOWN;

  private final Map<Local, Double> known = new HashMap<>();
  private final Sample sample = new Sample();

  /** What the counts were worked out from. */
  public Sample sample() {
    return sample;
  }

  public double of(Code.For loop) {
    if (loop.to() instanceof Term.Literal(Constant to)) {
      long from = loop.from() instanceof Term.Literal(Constant start) ? start.bits() : 0;
      return Math.clamp((double) to.bits() - (double) from, 0, MOST);
    }
    return known.getOrDefault(loop.index(), UNKNOWN);
  }

  /** How often a branch is expected to take its first side. */
  public double odds(Code.If branch) {
    Term condition = branch.condition();
    return sample.confirms(condition) ? LIKELY : sample.refutes(condition) ? 1 - LIKELY : 0.5;
  }

  /** For the loop with this index, whose bounds do not show it. */
  public void expect(Local index, double trips) {
    known.put(index, Math.min(trips, MOST));
  }
}
