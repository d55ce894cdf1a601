package dev.jera.optimise.analysis;

import dev.jera.core.Builder;
import dev.jera.core.Rewriter;
import dev.jera.core.Variable;

/** A rewriter that knows which of the variables that it makes may be overwritten. */
public class TrackingRewriter extends Rewriter {
  public final Overwrites overwrites;

  public TrackingRewriter(Builder out, Overwrites overwrites) {
    super(out);
    this.overwrites = overwrites;
  }

  @Override
  public Variable bind(Variable old) {
    Variable fresh = super.bind(old);
    overwrites.inherit(old, fresh);
    return fresh;
  }
}
