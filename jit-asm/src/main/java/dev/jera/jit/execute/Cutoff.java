package dev.jera.jit.execute;

import dev.jera.runtime.Failure;
import org.jspecify.annotations.Nullable;

/** The earliest box of a launch that has failed. Later boxes are no longer wanted. */
public final class Cutoff {
  /** For a strand that shares its work with no other. */
  static final Cutoff NEVER = new Cutoff();

  private volatile long box = Long.MAX_VALUE;
  private volatile @Nullable Throwable failure;

  public boolean excludes(long number) {
    return number > box;
  }

  boolean isSet() {
    return box != Long.MAX_VALUE;
  }

  /** A box that is stopped because of another's failure also counts as interrupted. */
  public synchronized void fail(long number, Throwable thrown) {
    boolean interrupted = thrown instanceof Failure.Interrupted;
    if (interrupted ? failure == null : number < box) {
      failure = thrown;
      box = interrupted ? -1 : number;
    }
  }

  public void rethrow() {
    Throwable thrown = failure;
    if (thrown != null) {
      throw Strand.unchecked(thrown);
    }
  }
}
