package dev.jera.pipeline;

import dev.jera.runtime.Settings;

/**
 * How to compile a program and run it.
 *
 * @param allowUnsafe whether {@code #[unsafe]} may drop the checks that guard memory
 * @param verify whether the core IR is verified after each pass
 */
public record Request(String backend, Settings settings, boolean allowUnsafe, boolean verify) {
  public static final String INTERPRETER = "interpreter";
  public static final String MULTICORE = "multicore";

  public boolean isInterpreted() {
    return backend.equals(INTERPRETER);
  }
}
