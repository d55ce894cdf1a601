package dev.jera.runtime;

import java.util.Optional;

/**
 * The options that reach a back end.
 *
 * @param memoryLimit the most bytes of host memory that a program and its results may hold
 * @param device part of a device's name, its number, or empty for the default
 * @param profiler if present, kernels are timed
 */
public record Settings(
    int threads, Vectors vectors, long memoryLimit, String device, Optional<Profiler> profiler) {
  public Settings(int threads, Vectors vectors, long memoryLimit, String device) {
    this(threads, vectors, memoryLimit, device, Optional.empty());
  }

  /** When CPU kernels use the Vector API. */
  public enum Vectors {
    NEVER,
    WHEN_WARM,
    ALWAYS
  }
}
