package dev.jera.jit.execute;

import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The checking mode, in which generated code may touch only the live block that its pointer names.
 * It finds faults of the compiler, at the cost of a search for each access.
 */
public final class Bounds {
  /** For the whole JVM, since programs share compiled kernels. */
  public static final boolean ARE_CHECKED = Boolean.getBoolean("jera.checkMemory");

  /** The end of each live block, by its start. */
  private static final ConcurrentNavigableMap<Long, Long> LIVE = new ConcurrentSkipListMap<>();

  private Bounds() {}

  /** Whatever was known of the block's memory is out of date. */
  public static void admit(long block, long bytes) {
    LIVE.put(block, block + bytes);
    LIVE.subMap(block, false, block + bytes, false).clear();
  }

  public static void revoke(long block) {
    if (LIVE.remove(block) == null) {
      throw new IllegalStateException("a block was freed twice");
    }
  }

  /** Gives the address back. The pointer may lie anywhere within its block. */
  public static long check(long pointer, long address, int bytes) {
    Map.Entry<Long, Long> block = LIVE.floorEntry(pointer);
    if (block == null || pointer > block.getValue()) {
      throw new IllegalStateException("generated code used a block that is not live");
    }
    long offset = address - block.getKey();
    long size = block.getValue() - block.getKey();
    if (offset < 0 || offset > size - bytes) {
      throw new IllegalStateException(
          "generated code used %s bytes at %s in a block of %s".formatted(bytes, offset, size));
    }
    return address;
  }
}
