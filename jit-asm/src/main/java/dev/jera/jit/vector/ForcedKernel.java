package dev.jera.jit.vector;

import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.DeepStack;
import dev.jera.jit.execute.Strand;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that is always vector code, for tests. It is planned for the boxes that it meets, ever
 * more rarely, and without their sizes while those are too small for lanes. Small boxes run it
 * cold; a large one waits for C2.
 */
final class ForcedKernel implements BoxCode {
  /** Tests set this to 0, to have all their answers come from C2's code. */
  private static final long LARGE = Long.getLong("jera.coldPoints", 1 << 12);

  private final Candidates candidates;
  private final Supplier<VectorKernel> blind;
  private volatile @Nullable VectorKernel current;
  private @Nullable VectorKernel compiled;
  private long boxes;

  ForcedKernel(Candidates candidates, Supplier<VectorKernel> blind) {
    this.candidates = candidates;
    this.blind = blind;
  }

  @Override
  public void run(Strand strand, long[] arguments, long[] box) {
    choose(strand, arguments, box).driver().run(strand, arguments, box);
  }

  @Override
  public int lanes(int range) {
    VectorKernel vector = current;
    return vector == null ? 1 : vector.lanes().get(range);
  }

  private synchronized VectorKernel choose(Strand strand, long[] arguments, long[] box) {
    VectorKernel last = current;
    VectorKernel vector =
        Long.bitCount(++boxes) > 1 && last != null
            ? last
            : DeepStack.call(
                () ->
                    candidates
                        .suiting(new Sighting(strand, arguments), Long.MAX_VALUE)
                        .orElseGet(() -> last == null ? blind.get() : last));
    current = vector;
    if (Trial.points(box) >= LARGE && !vector.equals(compiled)) {
      Warmer.compile(vector.methods());
      compiled = vector;
    }
    return vector;
  }
}
