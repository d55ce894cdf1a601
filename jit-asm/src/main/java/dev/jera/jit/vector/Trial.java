package dev.jera.jit.vector;

import java.util.Optional;

/**
 * A race between the two versions of a kernel, on alternate boxes of real work. It compares
 * geometric means, which a thread that was put to sleep does not upset. Where boxes differ much,
 * the scalar version has the benefit of the doubt. Thread-safe.
 */
final class Trial {
  /** A trial may end after these many boxes each, if the winner is clear. */
  private static final int FEWEST = 6;

  /** Boxes that take this long are little upset by chance, and dear to run on the loser. */
  static final long LONG_NANOS = 10_000_000;

  private static final int MOST = 32;
  private static final double CLEAR = 2;
  private static final double HOPELESS = 0.02;

  /** The gain below which the vector version loses. Its driver may still be warming up. */
  private static final double LEAST_GAIN = 0.9;

  private final double[] logarithms = new double[2];
  private final double[] squares = new double[2];
  private final int[] counts = new int[2];
  private int turns;

  /** The first boxes pay for loading and linking. */
  private int unmeasured = 4;

  private long spent;
  private boolean over;

  private boolean isSolo;

  /** A race that the vector version runs alone, against the time that a point took before. */
  static Trial against(double scalarNanos) {
    var trial = new Trial();
    trial.isSolo = true;
    trial.counts[0] = MOST;
    trial.logarithms[0] = MOST * Math.log(scalarNanos);
    return trial;
  }

  /** The time before was taken beside a busy compiler, so a win over it proves little. */
  boolean isSolo() {
    return isSolo;
  }

  /** Each version goes first equally often, in case boxes alternate between cheap and dear. */
  synchronized boolean nextIsVector() {
    return isSolo || Integer.bitCount(turns++) % 2 == 0;
  }

  /** Gives the vector version's gain, once, when the race is over. */
  synchronized Optional<Double> record(boolean vector, long nanos, long[] box) {
    spent += nanos;
    if (vector && unmeasured > 0 && nanos < LONG_NANOS) {
      unmeasured--;
      return Optional.empty();
    }
    int side = vector ? 1 : 0;
    double logarithm = Math.log((double) nanos / points(box));
    logarithms[side] += logarithm;
    squares[side] += logarithm * logarithm;
    counts[side]++;
    int pairs = Math.min(counts[0], counts[1]);
    if (over || pairs == 0) {
      return Optional.empty();
    }
    double gain = Math.exp(logarithms[0] / counts[0] - logarithms[1] / counts[1]);
    double doubt = Math.exp(Math.sqrt(squaredError(0) + squaredError(1)));
    boolean clear = gain / (doubt * doubt) > CLEAR || gain < 1 / (CLEAR * CLEAR);
    int enough = spent > FEWEST * LONG_NANOS ? 2 : FEWEST;
    over = pairs >= MOST || ((clear || isSolo) && pairs >= enough) || gain < HOPELESS;
    return over ? Optional.of(gain / doubt) : Optional.empty();
  }

  synchronized long spent() {
    return spent;
  }

  /** Of one side's mean logarithm. */
  private double squaredError(int side) {
    double mean = logarithms[side] / counts[side];
    return Math.max(0, squares[side] / counts[side] - mean * mean) / Math.max(1, counts[side] - 1);
  }

  static double points(long[] box) {
    double points = 1;
    for (int side = 0; side < box.length; side += 2) {
      points *= (double) (box[side + 1] - box[side]);
    }
    return points;
  }

  static boolean favoursVector(double gain) {
    return gain >= LEAST_GAIN;
  }
}
