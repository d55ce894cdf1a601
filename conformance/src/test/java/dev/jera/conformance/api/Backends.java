package dev.jera.conformance.api;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jera.Backend;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.UnavailableException;

/** Loads programs for tests that run on every back end. */
final class Backends {
  private Backends() {}

  /** Skips the test if the back end is a GPU that this machine lacks. */
  static Program load(String source, Backend backend) {
    try {
      return Engine.load(source, Options.defaults().backend(backend));
    } catch (UnavailableException missing) {
      assumeTrue(backend != Backend.CUDA && backend != Backend.OPENCL, missing.getMessage());
      throw missing;
    }
  }
}
