package dev.jera.jit.execute;

import dev.jera.diagnostic.Fault;
import dev.jera.runtime.Failure;

/** Scalar operations that are neither a JVM instruction nor a method of the JDK. */
public final class Intrinsics {
  private static final double TWO_TO_THE_63 = 0x1p63;

  private Intrinsics() {}

  /** The condition is 0 or 1. */
  public static int select(int condition, int then, int otherwise) {
    return otherwise ^ ((then ^ otherwise) & -condition);
  }

  public static long select(int condition, long then, long otherwise) {
    return otherwise ^ ((then ^ otherwise) & -(long) condition);
  }

  public static float min(float a, float b) {
    return b < a || Float.isNaN(a) ? b : a;
  }

  public static double min(double a, double b) {
    return b < a || Double.isNaN(a) ? b : a;
  }

  public static float max(float a, float b) {
    return a < b || Float.isNaN(a) ? b : a;
  }

  public static double max(double a, double b) {
    return a < b || Double.isNaN(a) ? b : a;
  }

  public static int minUnsigned(int a, int b) {
    return Integer.compareUnsigned(a, b) < 0 ? a : b;
  }

  public static long minUnsigned(long a, long b) {
    return Long.compareUnsigned(a, b) < 0 ? a : b;
  }

  public static int maxUnsigned(int a, int b) {
    return Integer.compareUnsigned(a, b) < 0 ? b : a;
  }

  public static long maxUnsigned(long a, long b) {
    return Long.compareUnsigned(a, b) < 0 ? b : a;
  }

  /** Halves a large number, keeping its lowest bit so that it is rounded only once. */
  public static float unsignedToFloat(long value) {
    return value >= 0 ? (float) value : 2 * (float) ((value >>> 1) | (value & 1));
  }

  public static double unsignedToDouble(long value) {
    return value >= 0 ? (double) value : 2 * (double) ((value >>> 1) | (value & 1));
  }

  public static int truncateToInt(double value) {
    return Double.isInfinite(value) ? 0 : (int) value;
  }

  public static long truncate(double value) {
    return Double.isInfinite(value) ? 0 : (long) value;
  }

  public static long truncateUnsigned(double value) {
    return value >= TWO_TO_THE_63 && value != Double.POSITIVE_INFINITY
        ? (long) (value - TWO_TO_THE_63) | Long.MIN_VALUE
        : truncate(value);
  }

  /**
   * The failure of a check whose values are the strand's first words. Generated code cannot name a
   * {@link Fault}, since the engine does not export it.
   */
  public static RuntimeException failure(Object fault, Strand strand, int values) {
    return new Failure.Check((Fault) fault, strand.copyWords(values));
  }
}
