package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.Fold;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.List;

/** How a fold crosses the lanes. */
public enum Carry {
  /** Each lane has its own accumulators, and they are joined pairwise at the end. */
  TREE,
  /** The lanes of each strip are joined in order. */
  ORDERED,
  /** Each strip is scanned in doubling steps. */
  SCAN,
  /** Lane by lane, which keeps the order in which floats are rounded and checks are made. */
  SERIAL;

  public static Carry of(Fold fold) {
    if (fold.commutative() && !fold.scanned()) {
      return TREE;
    }
    boolean plain =
        !Usage.contains(
            fold.step(), code -> !(code instanceof Code.Assign || code instanceof Code.If));
    return isInexact(fold) || !plain ? SERIAL : fold.scanned() ? SCAN : ORDERED;
  }

  /** The folds that a loop carries. */
  public static List<Fold> folds(Code.For loop) {
    return Lists.flatMap(
        loop.body(),
        code -> code instanceof Code.Combine combine ? List.of(combine.fold()) : List.of());
  }

  /** Whether the fold can leave out the lanes that repeat iterations of the strip before. */
  static boolean canSkipLanes(Fold fold) {
    return of(fold) == TREE || (of(fold) == SERIAL && !fold.scanned());
  }

  /** Whether the fold's result would show that it went in lanes. */
  public static boolean needsMirror(Fold fold) {
    return of(fold) == TREE && isInexact(fold);
  }

  public static boolean isInexact(Fold fold) {
    return fold.accumulators().stream().anyMatch(local -> local.type().isFloat());
  }
}
