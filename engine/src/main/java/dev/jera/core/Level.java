package dev.jera.core;

/** Who runs the points of an index space. */
public enum Level {
  /** Not decided: kernel extraction has yet to run. */
  OPEN,
  /** A kernel that the host launches, with a thread to each point. */
  THREADS,
  /**
   * As {@link #THREADS}, for a map whose threads have only so much room for arrays of their own.
   * One that needs more gives up its point. The last sink collects {@code true}, and so tells which
   * did not.
   */
  BOUNDED_THREADS,
  /** A kernel that the host launches, with a thread block to each point. */
  BLOCKS,
  /** The threads of the block that reaches it. */
  WITHIN_BLOCK,
  /** The one thread that reaches it. */
  SEQUENTIAL
}
