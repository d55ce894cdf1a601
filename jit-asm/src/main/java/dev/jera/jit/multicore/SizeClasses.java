package dev.jera.jit.multicore;

/** The sizes that blocks are rounded up to: four for each doubling. */
final class SizeClasses {
  /** The classes up to this size are spaced evenly. */
  private static final long SMALL = 4 * NativeHeap.ALIGNMENT;

  private SizeClasses() {}

  static int of(long bytes) {
    long last = Math.max(bytes, 1) - 1;
    if (last < SMALL) {
      return (int) (last / NativeHeap.ALIGNMENT);
    }
    int doublings = Long.numberOfLeadingZeros(SMALL) - Long.numberOfLeadingZeros(last);
    return 4 * doublings + (int) ((last / NativeHeap.ALIGNMENT) >> doublings);
  }

  static long capacity(int sizeClass) {
    return sizeClass < 4
        ? (sizeClass + 1) * NativeHeap.ALIGNMENT
        : ((sizeClass % 4 + 5) * NativeHeap.ALIGNMENT) << (sizeClass / 4 - 1);
  }
}
