package dev.jera.core;

import java.util.List;

/**
 * A top-level function. It has no free variables.
 *
 * @param results declares what the body gives; the types mention only parameters and earlier
 *     results
 */
public record Definition(
    String name, Kind kind, List<Variable> parameters, List<Variable> results, Body body) {
  /** How calls treat a definition. */
  public enum Kind {
    ORDINARY,
    ALWAYS_INLINE,
    NEVER_INLINE,
    /** Has no parameters and is computed once, before the first entry point runs. */
    CONSTANT,
    /** Called only from outside, as {@link EntryPoint} describes. Passes keep its signature. */
    ENTRY
  }

  public Definition withBody(Body newBody) {
    return new Definition(name, kind, parameters, results, newBody);
  }
}
