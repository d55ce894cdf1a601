package dev.jera.pipeline;

import dev.jera.runtime.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How to compile a program and run it.
 *
 * @param allowUnsafe whether {@code #[unsafe]} may drop the checks that guard memory
 * @param verify whether the core IR is verified after each pass
 * @param tuning what replaces each number that is marked {@code #[param(name)]}, by name
 * @param onlyEntry the one entry point that will be called, so that others need only be checked
 */
public record Request(
    String backend,
    Settings settings,
    boolean allowUnsafe,
    boolean verify,
    Map<String, Long> tuning,
    Optional<String> onlyEntry) {
  public static final String INTERPRETER = "interpreter";
  public static final String MULTICORE = "multicore";

  public Request(String backend, Settings settings, boolean allowUnsafe, boolean verify) {
    this(backend, settings, allowUnsafe, verify, Map.of(), Optional.empty());
  }

  public Request only(String entry) {
    return new Request(backend, settings, allowUnsafe, verify, tuning, Optional.of(entry));
  }

  /** The same request with more tuning parameters, which replace those of the same names. */
  public Request tuned(Map<String, Long> more) {
    var all = new TreeMap<>(tuning);
    all.putAll(more);
    return new Request(backend, settings, allowUnsafe, verify, all, onlyEntry);
  }

  boolean isMulticore() {
    return backend.equals(MULTICORE);
  }

  public boolean isInterpreted() {
    return backend.equals(INTERPRETER);
  }
}
