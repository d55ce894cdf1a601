package dev.jera.jit.vector.emit;

import dev.jera.jit.execute.Strand;
import org.jspecify.annotations.Nullable;

/** The method of a leaf. See Note [Compiling without running] in {@link VectorMethod}. */
public interface LeafCode {
  /**
   * Runs the leaf if the mode is 0, with arguments and results in the words. If it is positive,
   * only makes an unused array of that many words. If it is negative, only throws.
   */
  void run(int mode, @Nullable Strand strand, long[] words);
}
