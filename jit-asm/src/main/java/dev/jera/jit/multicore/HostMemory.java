package dev.jera.jit.multicore;

import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Memory;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import dev.jera.runtime.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One program's share of the pool, held within a limit. A few small blocks are parked rather than
 * given back, since a trip to the pool would be most of a small call's time. Workers leave those
 * alone: see Note [Blocks of workers].
 */
public class HostMemory implements Device {
  private static final AtomicLong OWNERS = new AtomicLong();

  private static final long LARGEST_PARKED = 8 << 10;
  private static final int PLACES_PER_CLASS = 2;

  private final Pool pool;
  private final long limit;
  private final long owner = OWNERS.incrementAndGet();
  private final AtomicLong used = new AtomicLong();
  private volatile long peak;

  /** Blocks, or 0. They count as used. */
  private final AtomicLongArray parked =
      new AtomicLongArray(PLACES_PER_CLASS * (SizeClasses.of(LARGEST_PARKED) + 1));

  private final AtomicReference<@Nullable HostSession> parkedSession = new AtomicReference<>();
  private volatile boolean isClosed;

  public HostMemory(long limit) {
    this(Pool.SHARED, limit);
  }

  HostMemory(Pool pool, long limit) {
    this.pool = pool;
    this.limit = Math.min(limit, Pool.MOST_BYTES);
  }

  @Override
  public boolean isAddressable() {
    return true;
  }

  @Override
  public HostBuffer allocate(long bytes) {
    return own(take(bytes), bytes);
  }

  @Override
  public boolean reaches(Buffer buffer) {
    return buffer instanceof HostBuffer;
  }

  @Override
  public long block(Buffer buffer) {
    return ((HostBuffer) buffer).address();
  }

  @Override
  public Session open() {
    HostSession idle =
        Workers.isWorker() || parkedSession.get() == null ? null : parkedSession.getAndSet(null);
    return idle != null ? idle : new HostSession(this);
  }

  @Override
  public void close() {
    isClosed = true;
    unpark();
  }

  long usedBytes() {
    unpark();
    return used.get();
  }

  long take(long bytes) {
    if (bytes < 0 || bytes > LARGEST_PARKED) {
      return takeFromPool(bytes);
    }
    int sizeClass = SizeClasses.of(bytes);
    for (int place = sizeClass * PLACES_PER_CLASS; place < endOfPlaces(sizeClass); place++) {
      long block = parked.get(place);
      if (block != 0 && parked.compareAndSet(place, block, 0)) {
        return block;
      }
    }
    return takeFromPool(SizeClasses.capacity(sizeClass));
  }

  void give(long block, long bytes) {
    if (bytes > LARGEST_PARKED) {
      giveToPool(block, bytes);
      return;
    }
    int sizeClass = SizeClasses.of(bytes);
    for (int place = sizeClass * PLACES_PER_CLASS; place < endOfPlaces(sizeClass); place++) {
      if (parked.get(place) == 0 && parked.compareAndSet(place, 0, block)) {
        if (isClosed) {
          unpark();
        }
        return;
      }
    }
    giveToPool(block, SizeClasses.capacity(sizeClass));
  }

  private static int endOfPlaces(int sizeClass) {
    return Workers.isWorker() ? 0 : (sizeClass + 1) * PLACES_PER_CLASS;
  }

  /** Keeps a session that has ended, if there is room for it. */
  boolean park(HostSession session) {
    boolean isParked =
        !Workers.isWorker()
            && parkedSession.get() == null
            && parkedSession.compareAndSet(null, session);
    if (isClosed) {
      unpark();
    }
    return isParked;
  }

  private void unpark() {
    HostSession idle = parkedSession.getAndSet(null);
    if (idle != null) {
      idle.empty();
    }
    for (int place = 0; place < parked.length(); place++) {
      long block = parked.getAndSet(place, 0);
      if (block != 0) {
        giveToPool(block, SizeClasses.capacity(place / PLACES_PER_CLASS));
      }
    }
  }

  private long takeFromPool(long bytes) {
    if (bytes > limit - used.get()) {
      unpark();
    }
    long before;
    do {
      before = used.get();
      if (bytes < 0 || bytes > limit - before) {
        throw new Failure.Exhausted(
            "out of memory: %d more bytes are needed, but %d of the limit of %d are in use"
                .formatted(bytes, before, limit));
      }
    } while (!used.compareAndSet(before, before + bytes));
    long after = before + bytes;
    if (after > peak) {
      peak = after;
    }
    boolean taken = false;
    try {
      // Blocks of the wrong sizes may lie idle, but only in proportion to what the program needs.
      long block = pool.take(SizeClasses.of(bytes), owner, Math.min(peak, limit - after));
      taken = true;
      return block;
    } finally {
      if (!taken) {
        used.addAndGet(-bytes);
      }
    }
  }

  private void giveToPool(long block, long bytes) {
    pool.give(block, SizeClasses.of(bytes), owner);
    used.addAndGet(-bytes);
  }

  HostBuffer own(long block, long bytes) {
    return new Owned(block, bytes);
  }

  private final class Owned implements HostBuffer {
    private final long block;
    private final long bytes;
    private final AtomicBoolean closed = new AtomicBoolean();

    Owned(long block, long bytes) {
      this.block = block;
      this.bytes = bytes;
    }

    @Override
    public long address() {
      if (closed.get()) {
        throw new IllegalStateException("the buffer is closed");
      }
      return block;
    }

    @Override
    public MemorySegment segment() {
      return Memory.ALL.asSlice(address(), bytes);
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        give(block, bytes);
      }
    }
  }
}
