package dev.jera.jit.vector;

import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Strand;

/** A kernel that is always vector code. Small boxes run it cold; a large one waits for C2. */
final class ForcedKernel implements BoxCode {
  private static final long LARGE = 1 << 12;

  private final VectorKernel vector;
  private volatile boolean waited;

  ForcedKernel(VectorKernel vector) {
    this.vector = vector;
  }

  @Override
  public void run(Strand strand, long[] arguments, long[] box) {
    if (!waited && Trial.points(box) >= LARGE) {

      await();
    }
    vector.driver().run(strand, arguments, box);
  }

  @Override
  public int lanes(int range) {
    return vector.lanes().get(range);
  }

  private synchronized void await() {
    if (!waited) {
      Warmer.compile(vector.methods());
      waited = true;
    }
  }
}
