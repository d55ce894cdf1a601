package dev.jera.jit.execute;

import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import java.util.Arrays;
import java.util.Optional;

/** The stack of blocks that one strand has allocated. */
public final class Blocks {
  private static final long[] EMPTY = {};

  /** How many small blocks may wait to be freed together. */
  private static final int MOST_WAITING = 16;

  private final Device.Session session;

  /** A block and then its size in bytes, for each entry. */
  private long[] stack = EMPTY;

  private int height;

  /** Above this height there are only trifles. */
  private long heavy;

  Blocks(Device.Session session) {
    this.session = session;
  }

  /** The product of two sizes, or the largest {@code long} if it is negative or overflows. */
  public static long times(long a, long b) {
    long product = a * b;
    return Math.multiplyHigh(a, b) != 0 || product < 0 ? Long.MAX_VALUE : product;
  }

  public long allocate(long bytes) {
    if (bytes == Long.MAX_VALUE) {
      throw new Failure.Exhausted("out of memory: an array's size does not fit in 64 bits");
    }
    if (height == stack.length) {
      stack = Arrays.copyOf(stack, Math.max(8, 2 * height));
    }
    long block = session.take(bytes);
    stack[height++] = block;
    stack[height++] = bytes;
    heavy = session.isTrifle(bytes) ? heavy : height;
    return block;
  }

  public long mark() {
    return height;
  }

  /** Whether it pays to search above the mark for garbage, when this many blocks may be in use. */
  public boolean isCluttered(long mark, int inUse) {
    return heavy > mark || height - mark > 2L * (inUse + MOST_WAITING);
  }

  /** Frees the blocks above the mark, except for those among the first words. */
  public void release(long mark, long[] keep, int count) {
    int kept = (int) Math.min(mark, height);
    heavy = Math.min(heavy, kept);
    for (int at = kept; at < height; at += 2) {
      long bytes = stack[at + 1];
      if (isAmong(stack[at], keep, count)) {
        stack[kept++] = stack[at];
        stack[kept++] = bytes;
        heavy = session.isTrifle(bytes) ? heavy : kept;
      } else {
        session.give(stack[at], bytes);
      }
    }
    height = kept;
  }

  void releaseAbove(long mark) {
    if (height > mark) {
      release(mark, EMPTY, 0);
    }
  }

  /** Takes a block off the stack as a buffer, if it is there and no larger than the limit. */
  public Optional<Buffer> export(long block, long mostBytes) {
    for (int at = height - 2; at >= 0; at -= 2) {
      if (stack[at] == block && stack[at + 1] <= mostBytes) {
        Buffer buffer = session.export(block, stack[at + 1]);
        height -= 2;
        System.arraycopy(stack, at + 2, stack, at, height - at);
        return Optional.of(buffer);
      }
    }
    return Optional.empty();
  }

  private static boolean isAmong(long block, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      if (words[i] == block) {
        return true;
      }
    }
    return false;
  }
}
