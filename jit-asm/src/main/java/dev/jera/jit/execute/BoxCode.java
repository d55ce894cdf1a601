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

  /** The shortest side along a range that runs at full speed. It is a power of two. */
  default int lanes(int range) {
    return 1;
  }
}
