package dev.jera.jit.multicore;

import dev.jera.jit.execute.Blocks;
import java.util.function.IntToLongFunction;

/** A kernel's space, cut into boxes that are numbered in row-major order. */
final class Boxes {
  /** A shorter side may leave vector code with nothing to do. */
  private static final long FEWEST_LANES = 16;

  private final long[] sizes;
  private final long[] sides;

  private Boxes(long[] sizes) {
    this.sizes = sizes;
    this.sides = sizes.clone();
  }

  /**
   * Cuts outer ranges before inner ones, so that rows stay long. It goes against the grain only to
   * give each thread work.
   *
   * @param grain what the side along each range should be a multiple of
   * @param wanted how many boxes to aim for
   */
  static Boxes cut(long[] sizes, IntToLongFunction grain, long wanted, int threads) {
    var boxes = new Boxes(sizes);
    long balanced = threads == 1 ? 1 : 2L * threads;
    for (int range = 0; range < sizes.length; range++) {
      // Short rows cost more than large boxes do.
      boolean isRow = range > 0 && range == sizes.length - 1;
      long aim = isRow && boxes.count() >= 2 * balanced ? 1 : Math.max(wanted, balanced);
      long unit = grain.applyAsLong(range);
      long side = Math.ceilDiv(sizes[range], Math.ceilDiv(aim, boxes.count()));
      boxes.sides[range] = side > sizes[range] - unit ? sizes[range] : roundUp(side, unit);
    }
    boxes.halve(balanced, FEWEST_LANES);
    boxes.halve(threads, 1);
    return boxes;
  }

  private void halve(long enough, long shortest) {
    for (int range = 0; range < sizes.length; range++) {
      while (count() < enough && sides[range] > shortest) {
        sides[range] = Long.highestOneBit(sides[range] - 1);
      }
    }
  }

  long count() {
    long count = 1;
    for (int range = 0; range < sizes.length; range++) {
      count = Blocks.times(count, Math.ceilDiv(sizes[range], sides[range]));
    }
    return count;
  }

  int rank() {
    return sizes.length;
  }

  /** Fills in the start and end of each range. */
  void locate(long number, long[] box) {
    long rest = number;
    for (int range = sizes.length - 1; range >= 0; range--) {
      long along = Math.ceilDiv(sizes[range], sides[range]);
      long start = rest % along * sides[range];
      box[2 * range] = start;
      box[2 * range + 1] = start + Math.min(sides[range], sizes[range] - start);
      rest /= along;
    }
  }

  private static long roundUp(long value, long unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
