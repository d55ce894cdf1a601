package dev.jera.jit.multicore;

import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Memory;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import dev.jera.runtime.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** One program's share of the pool, held within a limit. */
public class HostMemory implements Device {
  private static final AtomicLong OWNERS = new AtomicLong();

  private final Pool pool;
  private final long limit;
  private final long owner = OWNERS.incrementAndGet();
  private final AtomicLong used = new AtomicLong();
  private volatile long peak;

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
    return new HostSession(this);
  }

  long usedBytes() {
    return used.get();
  }

  long take(long bytes) {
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
      long block = pool.take(Pool.sizeClass(bytes), owner, Math.min(peak, limit - after));
      taken = true;
      return block;
    } finally {
      if (!taken) {
        used.addAndGet(-bytes);
      }
    }
  }

  void give(long block, long bytes) {
    pool.give(block, Pool.sizeClass(bytes), owner);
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
