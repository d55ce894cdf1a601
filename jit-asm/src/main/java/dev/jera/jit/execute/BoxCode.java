package dev.jera.jit.execute;

/** The body of a CPU kernel. Many threads run it at once, each on boxes of its own. */
public interface BoxCode {
  /**
   * Runs one box, which is never empty. The scheduler frees the blocks that it leaves behind.
   *
   * @param arguments a word for each of the kernel's parameters, never to be written
   * @param box the start and the end of each range in turn
   */
  void run(Strand strand, long[] arguments, long[] box);

  /**
   * What a box's side should be a multiple of. The scheduler cuts finer only where it would
   * otherwise leave threads idle.
   */
  default long grain(int range, int ranges) {
    return range == ranges - 1 ? 64 : 8;
  }
}
