package dev.jera.jit.execute;

/** A procedure, a part of one, or the launch of a kernel. */
public interface Routine {
  /**
   * Runs on the strand's thread.
   *
   * @param words the arguments. For a procedure or a launch these are the strand's own words, so
   *     they must be read before the strand does anything else.
   */
  void run(Strand strand, long[] words);
}
