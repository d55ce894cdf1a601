package dev.jera.optimise;

import dev.jera.core.Builder;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;

/** Copies code that runs a second time, so must not repeat its contributions to outer bins. */
public final class Replay extends Rewriter {
  public Replay(Builder out) {
    super(out);
  }

  @Override
  public void statement(Statement old) {
    if (!(old.expression() instanceof Contribute contribute
        && atom(contribute.handle()).equals(contribute.handle()))) {
      super.statement(old);
    }
  }
}
