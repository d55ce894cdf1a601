package dev.jera.cli.data;

import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/**
 * Compares results with what was expected. Floats may differ by {@link #TOLERANCE} times the
 * largest finite magnitude in the expected value, or times 1 if that is more.
 */
public final class Comparison {
  private static final double TOLERANCE = 0.002;

  private Comparison() {}

  /** Describes the first difference, if there is one. */
  public static Optional<String> difference(List<Data> expected, List<Data> actual) {
    List<String> expectedTypes = Lists.map(expected, Data::type);
    List<String> actualTypes = Lists.map(actual, Data::type);
    if (!expectedTypes.equals(actualTypes)) {
      return Optional.of(
          "expected " + String.join(" ", expectedTypes) + ", got " + String.join(" ", actualTypes));
    }
    for (int i = 0; i < expected.size(); i++) {
      Data wanted = expected.get(i);
      Data got = actual.get(i);
      long index = firstDifference(wanted, got);
      if (index >= 0) {
        return Optional.of(
            "result %s%s: expected %s, got %s"
                .formatted(
                    i,
                    subscripts(wanted.shape(), index),
                    DataWriter.text(wanted.get(index)),
                    DataWriter.text(got.get(index))));
      }
    }
    return Optional.empty();
  }

  private static long firstDifference(Data expected, Data actual) {
    long offset = expected.bytes().mismatch(actual.bytes());
    if (offset < 0 || !expected.element().isFloat()) {
      return Math.floorDiv(offset, expected.element().bytes());
    }
    double scale = 1;
    for (long index = 0; index < expected.count(); index++) {
      double value = expected.get(index).asDouble();
      scale = Double.isFinite(value) ? Math.max(scale, Math.abs(value)) : scale;
    }
    for (long index = 0; index < expected.count(); index++) {
      double wanted = expected.get(index).asDouble();
      double got = actual.get(index).asDouble();
      if (Double.compare(wanted, got) != 0 && !(Math.abs(wanted - got) <= TOLERANCE * scale)) {
        return index;
      }
    }
    return -1;
  }

  private static String subscripts(List<Long> shape, long index) {
    var subscripts = new ArrayDeque<Long>();
    for (long size : shape.reversed()) {
      subscripts.addFirst(index % size);
      index /= size;
    }
    return shape.isEmpty() ? "" : " at " + subscripts;
  }
}
