package dev.jera.jit.multicore;

import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.BoxCode;

/** A kernel's space, cut into boxes that are numbered in row-major order. */
final class Boxes {
  private final long[] sizes;
  private final long[] sides;

  private Boxes(long[] sizes) {
    this.sizes = sizes;
    this.sides = sizes.clone();
  }

  /**
   * Cuts outer ranges before inner ones, so that rows stay long.
   *
   * @param wanted how many boxes to aim for while keeping to the code's grain
   * @param needed how many to make, if the space allows, even against the grain
   */
  static Boxes cut(long[] sizes, BoxCode code, long wanted, long needed) {
    var boxes = new Boxes(sizes);
    int rank = sizes.length;
    for (int range = 0; range < rank; range++) {
      // Short rows cost more than large boxes do.
      long aim = range > 0 && range == rank - 1 && boxes.count() >= 2 * needed ? 1 : wanted;
      long grain = code.grain(range, rank);
      long side = Math.ceilDiv(sizes[range], Math.ceilDiv(aim, boxes.count()));
      boxes.sides[range] = side > sizes[range] - grain ? sizes[range] : roundUp(side, grain);
    }
    for (int range = 0; range < rank; range++) {
      while (boxes.count() < needed && boxes.sides[range] > 1) {
        boxes.sides[range] = Long.highestOneBit(boxes.sides[range] - 1);
      }
    }
    return boxes;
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
