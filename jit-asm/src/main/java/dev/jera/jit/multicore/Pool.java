package dev.jera.jit.multicore;

import dev.jera.jit.execute.Memory;
import dev.jera.runtime.Failure;
import dev.jera.util.Lists;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps freed blocks for reuse, so that a steady loop meets no page faults, and gives back those
 * that lie idle. A block that passes from one owner to another is wiped.
 *
 * <p>Note [Blocks of workers]. Each worker has shelves of its own, and gets new blocks from its own
 * part of the C library's heap. Its scratch arrays then stay in its core's cache, and lie far from
 * those of other threads: a core's prefetcher runs some pages past the end of an array, and would
 * keep taking a neighbour's lines away.
 */
final class Pool {
  static final Pool SHARED = new Pool(Duration.ofSeconds(3));

  /** Larger requests are refused, so no arithmetic on sizes overflows. */
  static final long MOST_BYTES = 1L << 56;

  /** Idle memory below this is not worth giving back early. */
  private static final long TOLERATED_BYTES = 16 << 20;

  private final Duration patience;
  private final List<Deque<Idle>> common = emptyShelves();
  private final Map<Thread, List<Deque<Idle>>> byWorker = new ConcurrentHashMap<>();
  private final AtomicLong idleBytes = new AtomicLong();
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();
  private volatile long epoch;

  private record Idle(long block, long owner, long epoch) {}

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
    Deque<Idle> shelf = shelf(sizeClass);
    Idle idle;
    synchronized (shelf) {
      idle = shelf.pollLast();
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

  void give(long block, int sizeClass, long owner) {
    Deque<Idle> shelf = shelf(sizeClass);
    idleBytes.addAndGet(SizeClasses.capacity(sizeClass));
    synchronized (shelf) {
      shelf.addLast(new Idle(block, owner, epoch));
    }
    if (!sweepIsDue.get() && !NativeHeap.isPermanent(block)) {
      scheduleSweep();
    }
  }

  long idleBytes() {
    return idleBytes.get();
  }

  private Deque<Idle> shelf(int sizeClass) {
    return (Workers.isWorker()
            ? byWorker.computeIfAbsent(Thread.currentThread(), _ -> emptyShelves())
            : common)
        .get(sizeClass);
  }

  private static List<Deque<Idle>> emptyShelves() {
    return Lists.tabulate(SizeClasses.of(MOST_BYTES) + 1, _ -> new ArrayDeque<>());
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
    boolean more = freeIdle(common, before);
    for (List<Deque<Idle>> shelves : byWorker.values()) {
      more |= freeIdle(shelves, before);
    }
    return more;
  }

  private boolean freeIdle(List<Deque<Idle>> shelves, long before) {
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
