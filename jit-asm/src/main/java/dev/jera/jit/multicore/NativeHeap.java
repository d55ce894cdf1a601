package dev.jera.jit.multicore;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.jit.execute.Memory;
import dev.jera.jit.execute.Strand;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Zeroed, aligned memory from the C library. An arena would not do: closing a shared one stalls
 * every thread, and it touches each page before the system can be asked for huge ones.
 */
final class NativeHeap {
  /** A cache line and the widest vector. As many bytes after a block may be read. */
  static final long ALIGNMENT = 64;

  private static final long HUGE_PAGE = 2 << 20;

  /** Large blocks start at different offsets, or arrays swept together would share cache sets. */
  private static final long STAGGER = 4096 + 5 * ALIGNMENT;

  private static final int STAGGERS = 16;

  /** The first small blocks come from here and stay, so a small program never waits for linking. */
  private static final MemorySegment NURSERY = Arena.global().allocate(1 << 20, ALIGNMENT);

  private static final boolean IS_LINUX = "Linux".equals(System.getProperty("os.name"));
  private static final int LINUX_HUGE_PAGES = 14;
  private static final AtomicBoolean PREPARED = new AtomicBoolean();
  private static final AtomicLong NURSERY_USED = new AtomicLong();
  private static final AtomicInteger LARGE_BLOCKS = new AtomicInteger();

  private NativeHeap() {}

  /** The address of a block whose size is a multiple of the alignment, or 0 if there is no room. */
  static long allocate(long bytes) {
    long room = NURSERY.byteSize() - ALIGNMENT;
    // See Note [Blocks of workers].
    if (bytes <= room / 16 && !Workers.isWorker()) {
      long offset = NURSERY_USED.getAndAdd(bytes);
      if (offset + bytes <= room) {
        return NURSERY.address() + offset;
      }
    }
    boolean large = bytes >= HUGE_PAGE;
    long alignment = large ? HUGE_PAGE : ALIGNMENT;
    long offset =
        ALIGNMENT + (large ? STAGGER * Math.floorMod(LARGE_BLOCKS.getAndIncrement(), STAGGERS) : 0);
    long base = C.call(C.CALLOC, 1, alignment + offset + bytes + ALIGNMENT, 0);
    if (base == 0) {
      return 0;
    }
    long start = Math.ceilDiv(base, alignment) * alignment;
    if (large && IS_LINUX) {
      C.useHugePages(start, offset + bytes);
    }
    Memory.ALL.set(JAVA_LONG, start + offset - Long.BYTES, base);
    return start + offset;
  }

  static boolean isPermanent(long block) {
    return block >= NURSERY.address() && block < NURSERY.address() + NURSERY.byteSize();
  }

  static void free(long block) {
    C.call(C.FREE, Memory.ALL.get(JAVA_LONG, block - Long.BYTES), 0, 0);
  }

  /** Links the C library on another thread, which takes about as long as a small program's load. */
  static void prepare() {
    if (!PREPARED.getAndSet(true)) {
      Thread.ofPlatform().name("jera-linker").daemon().start(() -> C.call(C.FREE, 0, 0, 0));
    }
  }

  /**
   * Each signature takes long to link, so all share one: C ignores registers that it does not need.
   */
  private static final class C {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL =
        LINKER.downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    static final MemorySegment CALLOC = LINKER.defaultLookup().findOrThrow("calloc");
    static final MemorySegment FREE = LINKER.defaultLookup().findOrThrow("free");

    static long call(MemorySegment function, long first, long second, long third) {
      try {
        return (long) CALL.invokeExact(function, first, second, third);
      } catch (Throwable thrown) {
        throw Strand.unchecked(thrown);
      }
    }

    static void useHugePages(long start, long bytes) {
      call(LINKER.defaultLookup().findOrThrow("madvise"), start, bytes, LINUX_HUGE_PAGES);
    }
  }
}
