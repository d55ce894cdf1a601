package dev.jera.jit.vector;

import static java.util.Objects.requireNonNull;

import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Strand;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that starts as scalar code. Once it has run for long enough, its vector version is built
 * and compiled in the background, and then the two race on real boxes. The race is run again ever
 * more rarely, each time after making sure that C2's code is still in place, so that neither a bad
 * plan nor a bad measurement lasts. If the launches have changed shape, it is run with a new plan.
 *
 * <p>Threads race on the counters, which only steer.
 */
final class TieredKernel implements BoxCode {
  private static final boolean TRACE = Boolean.getBoolean("jera.traceVectors");
  private static final long FIRST_TRIAL_NANOS = 10_000_000;
  private static final int BACKOFF = 4;

  /** The vector version's driver is scalar code that warms up by running, so it gets this long. */
  private static final long PRACTICE_NANOS = 200_000_000;

  /** Boxes quicker than this are timed only now and then. */
  private static final long SHORT_NANOS = 5_000;

  /** A version that has gained this much twice in a row does not race again. */
  private static final double PROOF = 2;

  private static final double PROOF_AT_ONCE = 8;

  private static final int UNTIMED_BOXES = 31;

  private final String name;
  private final BoxCode scalar;
  private final Candidates candidates;
  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile BoxCode current;
  private volatile @Nullable VectorKernel vector;
  private volatile @Nullable Trial trial;
  private volatile @Nullable Sighting sighting;
  private long heat;
  private long practice;

  /** What a point took in the last box that was timed, if that box was long, and otherwise 0. */
  private double longBoxNanos;

  private long nextTrial = FIRST_TRIAL_NANOS;
  private long interval = FIRST_TRIAL_NANOS;
  private int untimed;
  private volatile int clearWins;

  /** Whether a launch has been cut into boxes for the vector version's lanes. */
  private volatile boolean isCutToFit;

  TieredKernel(String name, BoxCode scalar, Candidates candidates) {
    this.name = name;
    this.scalar = scalar;
    this.candidates = candidates;
    this.current = scalar;
  }

  @Override
  public void run(Strand strand, long[] arguments, long[] box) {
    if (untimed > 0) {
      untimed--;
      current.run(strand, arguments, box);
      return;
    }
    Trial running = trial;
    VectorKernel rival = vector;
    if (running != null && rival != null) {
      // A box that was cut too early would leave the vector version's lanes empty.
      if (isCutToFit || !strand.isHelper() || rival.fills(box)) {
        race(running, rival.driver(), strand, arguments, box);
      } else {
        scalar.run(strand, arguments, box);
      }
      return;
    }
    var seen = new Sighting(strand, arguments);
    long nanos = time(current, strand, arguments, box);
    longBoxNanos = nanos < Trial.LONG_NANOS ? 0 : (double) nanos / Trial.points(box);
    if (nanos < SHORT_NANOS) {
      untimed = UNTIMED_BOXES;
      nanos *= UNTIMED_BOXES + 1;
    }
    heat += nanos;
    if (heat >= nextTrial && !busy.getAndSet(true)) {
      sighting = seen;
      Warmer.submit(this);
    }
  }

  @Override
  public int lanes(int range) {
    VectorKernel built = vector;
    if (built != null && !isCutToFit) {
      isCutToFit = true;
    }
    return built == null ? 1 : built.lanes().get(range);
  }

  @Override
  public boolean packsBoxes() {
    VectorKernel built = vector;
    return built != null && built.packsBoxes() && current.equals(built.driver());
  }

  /** How long the kernel has run. */
  long heat() {
    return heat;
  }

  /** Readies the vector version for a trial. If C2 will not have it, the kernel stays busy. */
  void warm() {
    long start = System.nanoTime();
    VectorKernel last = vector;
    if (last != null && !last.isCompiled()) {
      current = scalar;
      clearWins = 0;
    }
    VectorKernel built = candidates.suiting(requireNonNull(sighting), heat).orElse(null);
    if (built == null || (built.equals(last) && clearWins >= 2 && built.isCompiled())) {
      rest(BACKOFF);
    } else if (built.isCompiled() || Warmer.compile(built.methods())) {
      log("is compiled after " + (System.nanoTime() - start) / 1_000_000 + " ms");
      practice = built.equals(last) ? practice : 0;
      clearWins = built.equals(last) ? clearWins : 0;
      isCutToFit = isCutToFit && built.equals(last);
      double known = longBoxNanos;
      vector = built;
      trial = last == null && known > 0 ? Trial.against(known) : new Trial();
    }
  }

  private void rest(double backoff) {
    interval = (long) ((double) interval * backoff);
    nextTrial = Math.min(heat + interval, candidates.due());
    trial = null;
    busy.set(false);
  }

  private void race(Trial running, BoxCode rival, Strand strand, long[] arguments, long[] box) {
    boolean isVector = running.nextIsVector();
    long nanos = Math.max(1, time(isVector ? rival : scalar, strand, arguments, box));
    practice += isVector ? nanos : 0;
    running
        .record(isVector, nanos, box)
        .ifPresent(
            gain -> {
              log("gains " + Math.round(100 * gain) / 100.0);
              boolean wins = Trial.favoursVector(gain);
              boolean isClear = gain >= PROOF && !running.isSolo();
              clearWins = gain >= PROOF_AT_ONCE ? 2 : isClear ? clearWins + 1 : 0;
              current = wins ? rival : scalar;
              if (!wins && practice < PRACTICE_NANOS) {
                trial = new Trial();
                return;
              }
              // A race against code that is much slower is dear, so it waits longer.
              interval = Math.max(interval, running.spent());
              rest(BACKOFF * Math.min(Math.max(gain, 1 / gain), 100));
            });
  }

  private static long time(BoxCode code, Strand strand, long[] arguments, long[] box) {
    long start = System.nanoTime();
    code.run(strand, arguments, box);
    return System.nanoTime() - start;
  }

  private void log(String event) {
    if (TRACE) {
      System.err.println("jera: the vector version of " + name + " " + event);
    }
  }
}
