package dev.jera.jit.multicore;

/** The short wait before a thread parks, which is about as long as waking it again would take. */
final class Spinner {
  private static final long PATIENCE_NANOS = 100_000;
  private static final int SPINS_PER_LOOK = 64;

  private long start;
  private int spins;

  /** Waits a moment, or says that it is time to park. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  boolean spin() {
    if (spins == 0) {
      start = System.nanoTime();
    } else if (spins % SPINS_PER_LOOK == 0) {
      long waited = System.nanoTime() - start;
      if (waited > PATIENCE_NANOS) {
        return false;
      }
      // With more threads than cores, the one that is waited for may need this core.
      if (waited > PATIENCE_NANOS / 8) {
        Thread.yield();
      }
    }
    spins++;
    Thread.onSpinWait();
    return true;
  }
}
