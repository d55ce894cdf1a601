package dev.jera.jit.multicore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.jit.execute.Memory;
import dev.jera.jit.execute.Strand;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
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
  private static final AtomicLong NURSERY_USED = new AtomicLong();
  private static final AtomicInteger LARGE_BLOCKS = new AtomicInteger();

  private NativeHeap() {}

  /** The address of a block whose size is a multiple of the alignment, or 0 if there is no room. */
  static long allocate(long bytes) {
    long room = NURSERY.byteSize() - ALIGNMENT;
    if (bytes <= room / 16) {
      long offset = NURSERY_USED.getAndAdd(bytes);
      if (offset + bytes <= room) {
        return NURSERY.address() + offset;
      }
    }
    boolean large = bytes >= HUGE_PAGE;
    long alignment = large ? HUGE_PAGE : ALIGNMENT;
    long offset =
        ALIGNMENT + (large ? STAGGER * Math.floorMod(LARGE_BLOCKS.getAndIncrement(), STAGGERS) : 0);
    try {
      long base = (long) C.CALLOC.invokeExact(1L, alignment + offset + bytes + ALIGNMENT);
      if (base == 0) {
        return 0;
      }
      long start = Math.ceilDiv(base, alignment) * alignment;
      if (large && IS_LINUX) {
        int _ = (int) Linux.MADVISE.invokeExact(start, offset + bytes, Linux.USE_HUGE_PAGES);
      }
      Memory.ALL.set(JAVA_LONG, start + offset - Long.BYTES, base);
      return start + offset;
    } catch (Throwable thrown) {
      throw Strand.unchecked(thrown);
    }
  }

  static boolean isPermanent(long block) {
    return block >= NURSERY.address() && block < NURSERY.address() + NURSERY.byteSize();
  }

  static void free(long block) {
    try {
      C.FREE.invokeExact(Memory.ALL.get(JAVA_LONG, block - Long.BYTES));
    } catch (Throwable thrown) {
      throw Strand.unchecked(thrown);
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
  }

  private static final class C {
    static final MethodHandle CALLOC =
        link("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
  }

  private static final class Linux {
    static final int USE_HUGE_PAGES = 14;
    static final MethodHandle MADVISE =
        link("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
  }
}
