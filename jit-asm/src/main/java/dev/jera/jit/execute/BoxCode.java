package dev.jera.jit.execute;

/** The body of a CPU kernel. Many threads run it at once, each on boxes of its own. */
public interface BoxCode {
  /**
   * Runs one box, which is never empty. The scheduler frees the blocks that it leaves behind.
   *
   * @param arguments a word for each of the kernel's parameters and then the whole size of each
   *     range. They may be the strand's own words, so they are read before anything else is done.
   * @param box the start and the end of each range in turn, never to be written
   */
  void run(Strand strand, long[] arguments, long[] box);

  /**
   * Whether it copies what lies along each of two sides of a box, so that boxes should be large.
   */
  default boolean packsBoxes() {
    return false;
  }

  /** The box of a whole space, whose sizes are among the arguments from a position on. */
  static long[] whole(long[] arguments, int sizes, int rank) {
    long[] box = new long[2 * rank];
    for (int range = 0; range < rank; range++) {
      box[2 * range + 1] = arguments[sizes + range];
    }
    return box;
  }

  /** The shortest side along a range that runs at full speed. It is a power of two. */
  default int lanes(int range) {
    return 1;
  }
}
