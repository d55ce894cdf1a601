package dev.jera;

import dev.jera.runtime.Value;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The leaves behind an {@link NdArray} or an {@link Opaque}, and who is using them. */
final class Storage {
  private static final long LARGE = 1 << 14;

  /** The bytes in large values, and the least that has been since the last collection. */
  private static final AtomicLong HELD = new AtomicLong();

  private static final AtomicLong LOW_WATER = new AtomicLong();

  private final List<Value> leaves;
  private final long counted;
  private final Uses uses = new Uses(this::free);
  private volatile boolean consumed;
  private boolean surrendered;

  Storage(List<Value> leaves) {
    this.leaves = leaves;
    long bytes = 0;
    for (Value leaf : leaves) {
      bytes += leaf instanceof Value.Array array && !isBorrowed(array) ? array.bytes() : 0;
    }
    this.counted = bytes < LARGE ? 0 : bytes;
    if (counted > 0) {
      HELD.addAndGet(counted);
    }
  }

  /**
   * The collector does not see memory off the heap, so values that nobody closed could fill it.
   * Asks for a collection each time that they have grown by a quarter of the limit.
   */
  static void collectIfCrowded(long memoryLimit) {
    long held = HELD.get();
    if (held - LOW_WATER.get() > memoryLimit / 4) {
      LOW_WATER.set(held);
      System.gc();
    }
  }

  /** Has the memory freed when the owner is closed or unreachable. */
  Cleaner.Cleanable ownedBy(Object owner) {
    return Uses.CLEANER.register(owner, uses::retire);
  }

  /** Keeps the leaves valid until {@link #release}. */
  List<Value> acquire(Object owner) {
    try {
      if (!uses.acquire()) {
        throw new IllegalStateException(
            owner + (consumed || uses.isClaimed() ? " has been consumed" : " is closed"));
      }
      return leaves;
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  void release() {
    uses.release();
  }

  /** Whether the memory is the user's own, which no call may change. */
  boolean isBorrowed() {
    return !leaves.isEmpty() && leaves.getFirst() instanceof Value.Array array && isBorrowed(array);
  }

  private static boolean isBorrowed(Value.Array array) {
    return array.buffer() instanceof Foreign;
  }

  /** Lets the caller overwrite the leaves, if nobody else is reading them. */
  boolean claim() {
    return uses.claim();
  }

  void unclaim() {
    uses.unclaim();
  }

  /** Bars further use. A caller that has claimed the leaves takes their buffers over. */
  void consume(boolean claimed) {
    consumed = true;
    surrendered = claimed;
    uses.retire();
  }

  private void free() {
    if (!surrendered) {
      Value.close(leaves, List.of());
    }
    if (counted > 0) {
      LOW_WATER.accumulateAndGet(HELD.addAndGet(-counted), Math::min);
    }
  }
}
