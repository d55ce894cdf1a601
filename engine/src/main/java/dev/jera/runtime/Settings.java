package dev.jera.runtime;

/**
 * The options that reach a back end.
 *
 * @param device part of a device's name, its number, or empty for the default
 */
public record Settings(int threads, Vectors vectors, long memoryLimit, String device) {
  /** When CPU kernels use the Vector API. */
  public enum Vectors {
    NEVER,
    WHEN_WARM,
    ALWAYS
  }
}
