package dev.jera;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something, and frees it once it is retired and the last has left. */
final class Uses {
  static final Cleaner CLEANER = Cleaner.create(Thread.ofPlatform().name("jera-cleaner").factory());

  private static final int RETIRED = 1 << 30;
  private static final int CLAIMED = 1 << 29;

  private final AtomicInteger state = new AtomicInteger();
  private final Runnable free;

  Uses(Runnable free) {
    this.free = free;
  }

  /** Becomes a user, unless it is retired or claimed. */
  boolean acquire() {
    for (int seen = state.get(); seen < CLAIMED; seen = state.get()) {
      if (state.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  void release() {
    if (state.decrementAndGet() == RETIRED) {
      free.run();
    }
  }

  /** Keeps others out, if the caller is the only user. */
  boolean claim() {
    return state.compareAndSet(1, 1 + CLAIMED);
  }

  /** Ends a claim. The caller is still a user. */
  void unclaim() {
    state.addAndGet(-CLAIMED);
  }

  boolean isClaimed() {
    return (state.get() & CLAIMED) != 0;
  }

  void retire() {
    if (state.getAndUpdate(seen -> seen | RETIRED) == 0) {
      free.run();
    }
  }
}
