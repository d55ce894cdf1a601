package dev.jera.differentiate;

import dev.jera.core.Builder;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.util.Lists;

/** Replaces each function that has a custom adjoint by its plain application. */
final class CustomAdjoints extends Rewriter {
  CustomAdjoints(Builder out) {
    super(out);
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof CustomAdjoint custom) {
      replace(custom.forward().parameters(), atoms(custom.arguments()));
      replace(old.results(), Lists.drop(inline(custom.forward().body()), custom.tapeSize()));
    } else {
      super.statement(old);
    }
  }
}
