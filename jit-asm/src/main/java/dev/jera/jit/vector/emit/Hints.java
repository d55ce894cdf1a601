package dev.jera.jit.vector.emit;

import dev.jera.jit.execute.Strand;

/**
 * Lends a profile to code that has none. C2 inlines a method of at most six bytes wherever it is
 * called, and from there on trusts the counts that it finds, which are made up here.
 *
 * <p>It matters because no vector register survives a call. If C2 takes a call in a loop to be at
 * all likely, it keeps the loop's accumulators on the stack.
 */
public final class Hints {
  /** What {@link #usually} gives for true. Zero and one would let C2 drop the branch. */
  static final int YES = 7;

  private static final int NO = 3;
  private static final int ROUNDS = 1 << 11;
  private static final int ROUNDS_FOR_EACH_NO = 1 << 10;

  private Hints() {}

  /** For generated code. */
  public static int usually(boolean condition) {
    return decide(condition);
  }

  /** For generated code. */
  public static void poll(Strand strand) {
    strand.poll();
  }

  /** HotSpot starts to count only some time after the first calls, so this is to be repeated. */
  @SuppressWarnings("NullAway") // A poll needs no session.
  static void train() {
    var strand = new Strand(null);
    for (int round = 0; round < ROUNDS; round++) {
      var _ = usually(round % ROUNDS_FOR_EACH_NO != 0);
      poll(strand);
    }
  }

  private static int decide(boolean condition) {
    return condition ? YES : NO;
  }
}
