package dev.jera.core;

/**
 * What the passes know about the machine that a program is compiled for.
 *
 * @param saturation how many independent points keep the machine busy. For a CPU it does not depend
 *     on the core count, so that results do not either.
 * @param blockThreads the most threads in a thread block, or 0 where there are no blocks
 * @param sharedBytes the shared memory that one block may use
 * @param warpThreads how many threads can exchange values by shuffles, or 1
 * @param swapBytes the most that one compare-and-swap takes
 * @param forwardProgress whether a running thread may wait for one that started before it
 */
public record Target(
    long saturation,
    int blockThreads,
    int sharedBytes,
    int warpThreads,
    int swapBytes,
    boolean forwardProgress,
    boolean fusedMultiplyAdd) {
  public static Target cpu(boolean fusedMultiplyAdd) {
    return new Target(32, 0, 0, 1, Long.BYTES, true, fusedMultiplyAdd);
  }

  /** Whether kernels run on a grid of blocks, where a thread can neither allocate nor recurse. */
  public boolean isGrid() {
    return blockThreads > 0;
  }
}
