package dev.jera.jit.multicore;

import dev.jera.jit.execute.Blocks;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A kernel's space, cut into boxes that are numbered in row-major order. */
final class Boxes {
  /** What the side along the last range should be a multiple of, and along the others. */
  private static final int ROW_GRAIN = 64;

  private static final int OUTER_GRAIN = 8;

  /** A vector version may arrive during a launch that is worth this many boxes for each thread. */
  private static final int LONG_LAUNCH = 4096;

  /** Such a launch leaves room for its lanes, so long as the threads still have plenty of boxes. */
  private static final int AMPLE_GRAIN = 32;

  private static final int AMPLE_SIDE = 256;

  private static final int MOST_PER_THREAD = 256;

  /** With this many boxes each, threads wait little for the last. Grains give way to reach it. */
  private static final long PLENTY = 64;

  private final long[] sizes;
  private final long[] sides;

  /** A last piece that is shorter than this joins the one before. */
  private final long[] shortest;

  private Boxes(long[] sizes, IntUnaryOperator lanes) {
    this.sizes = sizes;
    this.sides = sizes.clone();
    this.shortest = new long[sizes.length];
    Arrays.setAll(shortest, lanes::applyAsInt);
  }

  /**
   * Cuts outer ranges before inner ones, so that rows stay long. It goes against the grain only to
   * give each thread work.
   *
   * @param lanes for each range, the side below which a box is slower
   * @param chunked whether each point is itself a run of elements
   * @param wanted how many boxes to aim for
   */
  static Boxes cut(
      long[] sizes, IntUnaryOperator lanes, boolean chunked, long wanted, int threads) {
    var boxes = new Boxes(sizes, lanes);
    long balanced = threads == 1 ? 1 : 2L * threads;
    long enough = Math.clamp(wanted, balanced, (long) threads * MOST_PER_THREAD);
    boolean isLong = wanted / threads >= LONG_LAUNCH;
    boolean spansLanes = false;
    for (int range = 0; range < sizes.length; range++) {
      // What each lane walks along stays whole, so long as the threads have equal shares.
      if (spansLanes && boxes.count() % threads == 0) {
        return boxes;
      }
      spansLanes |= lanes.applyAsInt(range) > 1;
      // Short rows cost more than large boxes do.
      boolean isRow = range > 0 && range == sizes.length - 1;
      long aim = isRow && boxes.count() >= 2 * balanced ? 1 : enough;
      long unit =
          Math.max(boxes.shortest[range], chunked ? 1 : boxes.grain(range, threads, isLong));
      long side = Math.ceilDiv(sizes[range], Math.ceilDiv(aim, boxes.count()));
      boxes.sides[range] = side > sizes[range] - unit ? sizes[range] : roundUp(side, unit);
    }
    boxes.halve(balanced, lanes);
    boxes.halve(threads, _ -> 1);
    return boxes;
  }

  /** A side that has no lanes yet leaves room for those that may come. */
  private long grain(int range, int threads, boolean isLong) {
    long plentiful = Long.highestOneBit(sizes[range] / Math.ceilDiv(PLENTY * threads, count()));
    if (range == sizes.length - 1) {
      return shortest[range] > 1 ? Math.min(ROW_GRAIN, plentiful) : ROW_GRAIN;
    }
    return isLong
        ? Math.clamp(Long.highestOneBit(sizes[range] / (8L * threads)), OUTER_GRAIN, AMPLE_GRAIN)
        : Math.min(OUTER_GRAIN, plentiful);
  }

  /** Few boxes of nearly equal sides, for code that copies what lies along each side of a box. */
  static Boxes squarish(long[] sizes, int threads) {
    var boxes = new Boxes(sizes, _ -> 1);
    while (boxes.count() < 4L * threads) {
      int longest = boxes.sides[0] >= boxes.sides[1] ? 0 : 1;
      long least = boxes.count() % threads == 0 ? AMPLE_SIDE : OUTER_GRAIN;
      if (boxes.sides[longest] < 2 * least) {
        break;
      }
      boxes.sides[longest] = roundUp(Math.ceilDiv(boxes.sides[longest], 2), OUTER_GRAIN);
    }
    return boxes;
  }

  private void halve(long enough, IntUnaryOperator least) {
    for (int range = 0; range < sizes.length; range++) {
      while (count() < enough && sides[range] > least.applyAsInt(range)) {
        sides[range] = Long.highestOneBit(sides[range] - 1);
      }
    }
  }

  long count() {
    long count = 1;
    for (int range = 0; range < sizes.length; range++) {
      count = Blocks.times(count, pieces(range));
    }
    return count;
  }

  private long pieces(int range) {
    long whole = sizes[range] / sides[range];
    long rest = sizes[range] % sides[range];
    return whole == 0 || rest >= Math.min(shortest[range], sides[range]) ? whole + 1 : whole;
  }

  int rank() {
    return sizes.length;
  }

  /** Fills in the start and end of each range. */
  void locate(long number, long[] box) {
    long rest = number;
    for (int range = sizes.length - 1; range >= 0; range--) {
      long along = pieces(range);
      long start = rest % along * sides[range];
      box[2 * range] = start;
      box[2 * range + 1] = rest % along == along - 1 ? sizes[range] : start + sides[range];
      rest /= along;
    }
  }

  private static long roundUp(long value, long unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
