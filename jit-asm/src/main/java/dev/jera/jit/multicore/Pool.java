package dev.jera.jit.multicore;

import dev.jera.jit.execute.Memory;
import dev.jera.runtime.Failure;
import dev.jera.util.Lists;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps freed blocks for reuse, so that a steady loop meets no page faults, and gives back those
 * that lie idle. A block that passes from one owner to another is wiped.
 */
final class Pool {
  static final Pool SHARED = new Pool(Duration.ofSeconds(3));

  /** Larger requests are refused, so no arithmetic on sizes overflows. */
  static final long MOST_BYTES = 1L << 56;

  /** Idle memory below this is not worth giving back early. */
  private static final long TOLERATED_BYTES = 16 << 20;

  private static final int MOST_SEARCHED = 128;

  private final Duration patience;
  private final List<Deque<Idle>> shelves =
      Lists.tabulate(SizeClasses.of(MOST_BYTES) + 1, _ -> new ArrayDeque<>());
  private final AtomicLong idleBytes = new AtomicLong();
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();
  private volatile long epoch;

  private record Idle(long block, long owner, long thread, long epoch) {}

  /** A block is given back after it has been idle for between one and two such spans. */
  Pool(Duration patience) {
    this.patience = patience;
  }

  /**
   * A block of the class.
   *
   * @param headroom how many idle bytes the pool may keep if it has to grow
   */
  long take(int sizeClass, long owner, long headroom) {
    long bytes = SizeClasses.capacity(sizeClass);
    Deque<Idle> shelf = shelves.get(sizeClass);
    Idle idle;
    synchronized (shelf) {
      idle = warmest(shelf);
    }
    if (idle == null) {
      return grow(bytes, headroom);
    }
    idleBytes.addAndGet(-bytes);
    if (idle.owner() != owner) {
      Memory.ALL.asSlice(idle.block(), bytes).fill((byte) 0);
    }
    return idle.block();
  }

  /** Removes the block that this thread gave last, which its core may still hold, or else any. */
  private static @Nullable Idle warmest(Deque<Idle> shelf) {
    long thread = Thread.currentThread().threadId();
    Iterator<Idle> latest = shelf.descendingIterator();
    for (int searched = 0; searched < MOST_SEARCHED && latest.hasNext(); searched++) {
      Idle idle = latest.next();
      if (idle.thread() == thread) {
        latest.remove();
        return idle;
      }
    }
    return shelf.pollLast();
  }

  void give(long block, int sizeClass, long owner) {
    Deque<Idle> shelf = shelves.get(sizeClass);
    idleBytes.addAndGet(SizeClasses.capacity(sizeClass));
    synchronized (shelf) {
      shelf.addLast(new Idle(block, owner, Thread.currentThread().threadId(), epoch));
    }
    if (!sweepIsDue.get() && !NativeHeap.isPermanent(block)) {
      scheduleSweep();
    }
  }

  long idleBytes() {
    return idleBytes.get();
  }

  private long grow(long bytes, long headroom) {
    if (idleBytes.get() > Math.max(headroom, TOLERATED_BYTES)) {
      freeIdle(Long.MAX_VALUE);
    }
    long block = NativeHeap.allocate(bytes);
    if (block == 0) {
      freeIdle(Long.MAX_VALUE);
      block = NativeHeap.allocate(bytes);
    }
    if (block == 0) {
      throw new Failure.Exhausted("out of memory: the system refused " + bytes + " bytes");
    }
    return block;
  }

  private void scheduleSweep() {
    if (sweepIsDue.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(patience.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
          .execute(this::sweep);
    }
  }

  private void sweep() {
    long ended = epoch;
    epoch = ended + 1;
    sweepIsDue.set(false);
    if (freeIdle(ended)) {
      scheduleSweep();
    }
  }

  /**
   * Frees what has been idle since before the epoch, and says whether more could be freed later.
   */
  private boolean freeIdle(long before) {
    boolean more = false;
    for (int sizeClass = 0; sizeClass < shelves.size(); sizeClass++) {
      Deque<Idle> shelf = shelves.get(sizeClass);
      List<Idle> stale = new ArrayList<>();
      synchronized (shelf) {
        for (int count = shelf.size(); count > 0; count--) {
          Idle idle = shelf.removeFirst();
          boolean freeable = !NativeHeap.isPermanent(idle.block());
          boolean keep = !freeable || idle.epoch() >= before;
          (keep ? shelf : stale).add(idle);
          more |= keep && freeable;
        }
      }
      stale.forEach(idle -> NativeHeap.free(idle.block()));
      idleBytes.addAndGet(-SizeClasses.capacity(sizeClass) * stale.size());
    }
    return more;
  }
}
