package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Term;
import java.util.List;

/** Spells out the folds of inner loops, which each lane runs by itself and in order. */
final class Flattening extends CodeRewriter {
  @Override
  public void code(Code code) {
    if (code instanceof Code.Combine(Fold fold, List<Term> values)) {
      out.assign(fold.accumulators(), Renaming.step(out, fold, fold.accumulators(), values));
    } else {
      super.code(code);
    }
  }
}
