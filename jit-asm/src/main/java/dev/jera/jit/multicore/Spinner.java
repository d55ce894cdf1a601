package dev.jera.jit.multicore;

/** The short wait before a thread parks, which is about as long as waking it again would take. */
final class Spinner {
  private static final long PATIENCE_NANOS = 100_000;
  private static final int SPINS_PER_LOOK = 64;

  private long deadline;
  private int spins;

  /** Waits a moment, or says that it is time to park. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  boolean spin() {
    if (spins == 0) {
      deadline = System.nanoTime() + PATIENCE_NANOS;
    } else if (spins % SPINS_PER_LOOK == 0) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      // With more threads than cores, the one that is waited for may need this core.
      Thread.yield();
    }
    spins++;
    Thread.onSpinWait();
    return true;
  }
}
