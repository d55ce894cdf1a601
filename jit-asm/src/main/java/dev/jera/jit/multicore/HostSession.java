package dev.jera.jit.multicore;

import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Memory;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** One strand's access to host memory. It keeps small blocks that it frees, and needs no lock. */
class HostSession implements Device.Session {
  private static final long LARGEST_KEPT = 64 << 10;
  private static final int MOST_KEPT_BYTES = 1 << 20;
  private static final long LARGEST_TRIFLE = 1 << 10;

  /** A session that keeps no more than this is parked with its blocks, for the next call. */
  private static final int MOST_PARKED_BYTES = 16 << 10;

  private final HostMemory memory;

  /** For each size class a list of blocks, or 0. Each block begins with the address of the next. */
  private final long[] kept = new long[SizeClasses.of(LARGEST_KEPT) + 1];

  private long keptBytes;
  private @Nullable Strand strand;

  HostSession(HostMemory memory) {
    this.memory = memory;
  }

  @Override
  public long take(long bytes) {
    if (bytes > LARGEST_KEPT) {
      return memory.take(bytes);
    }
    int sizeClass = SizeClasses.of(bytes);
    if (kept[sizeClass] == 0) {
      return memory.take(SizeClasses.capacity(sizeClass));
    }
    return reuse(sizeClass);
  }

  private long reuse(int sizeClass) {
    long block = kept[sizeClass];
    kept[sizeClass] = Memory.ALL.get(ValueLayout.JAVA_LONG, block);
    Memory.ALL.set(ValueLayout.JAVA_LONG, block, 0);
    keptBytes -= SizeClasses.capacity(sizeClass);
    return block;
  }

  @Override
  public void give(long block, long bytes) {
    if (bytes > LARGEST_KEPT || keptBytes >= MOST_KEPT_BYTES) {
      memory.give(block, charged(bytes));
      return;
    }
    int sizeClass = SizeClasses.of(bytes);
    Memory.ALL.set(ValueLayout.JAVA_LONG, block, kept[sizeClass]);
    kept[sizeClass] = block;
    keptBytes += SizeClasses.capacity(sizeClass);
  }

  @Override
  public Strand strand() {
    strand = strand == null ? new Strand(this) : strand.reopen();
    return strand;
  }

  @Override
  public boolean isTrifle(long bytes) {
    return bytes <= LARGEST_TRIFLE;
  }

  @Override
  public Buffer export(long block, long bytes) {
    return memory.own(block, charged(bytes));
  }

  @Override
  public void copy(long from, long to, long bytes) {
    MemorySegment.copy(Memory.ALL, from, Memory.ALL, to, bytes);
  }

  @Override
  public long load(long block, long offset, int bytes) {
    throw new UnsupportedOperationException("host memory is read by address");
  }

  @Override
  public void store(long block, long offset, int bytes, long bits) {
    throw new UnsupportedOperationException("host memory is written by address");
  }

  @Override
  public void finish() {}

  @Override
  public void close() {
    if (keptBytes > MOST_PARKED_BYTES || !memory.park(this)) {
      empty();
    }
  }

  /** Gives back the blocks that it keeps. */
  void empty() {
    for (int sizeClass = 0; keptBytes > 0; sizeClass++) {
      long bytes = SizeClasses.capacity(sizeClass);
      while (kept[sizeClass] != 0) {
        memory.give(reuse(sizeClass), bytes);
      }
    }
  }

  /** A block that may be kept counts as its whole class, whatever it is used for next. */
  private static long charged(long bytes) {
    return bytes > LARGEST_KEPT ? bytes : SizeClasses.capacity(SizeClasses.of(bytes));
  }
}
