package dev.jera.lower;

import dev.jera.core.Expression.Parallel;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import java.util.List;

/** Who runs the code that is being lowered: the host, a thread block or one thread. */
public interface Site {
  /** One thread of a kernel, which does everything itself. */
  Site THREAD = (_, points) -> Sweep.sequentially(points);

  /**
   * Writes the code of a {@link Parallel}, and gives its results. Those that the lowering makes up,
   * to copy or fill an array, have the level {@code THREADS} at every site.
   */
  List<Value> run(Lowering lowering, Points points);

  /** Copies between arrays of one shape that do not overlap. */
  default void copy(Lowering lowering, View to, View from) {
    run(lowering, Points.copying(lowering, to, from));
  }

  /** Improves a whole procedure that the host runs, before its blocks' lifetimes are planned. */
  default Procedure improve(Procedure procedure) {
    return procedure;
  }

  /** Where arrays that are made here live. */
  default Pointer.Space space() {
    return Pointer.Space.GLOBAL;
  }

  /** Writes stores that must happen once, however many threads run this code. */
  default void once(Lowering lowering, Runnable stores) {
    stores.run();
  }
}
