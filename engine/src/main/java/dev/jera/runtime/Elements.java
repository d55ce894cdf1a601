package dev.jera.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Reads and writes the elements of arrays in host memory, as {@link Constant#bits()}. */
public final class Elements {
  private Elements() {}

  public static Constant get(MemorySegment array, Primitive type, long index) {
    long offset = index * type.bytes();
    return new Constant(
        type,
        switch (type.bytes()) {
          case 1 -> array.get(JAVA_BYTE, offset);
          case 2 -> array.get(JAVA_SHORT_UNALIGNED, offset);
          case 4 -> array.get(JAVA_INT_UNALIGNED, offset);
          default -> array.get(JAVA_LONG_UNALIGNED, offset);
        });
  }

  public static void set(MemorySegment array, Primitive type, long index, long bits) {
    long offset = index * type.bytes();
    switch (type.bytes()) {
      case 1 -> array.set(JAVA_BYTE, offset, (byte) bits);
      case 2 -> array.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
      case 4 -> array.set(JAVA_INT_UNALIGNED, offset, (int) bits);
      default -> array.set(JAVA_LONG_UNALIGNED, offset, bits);
    }
  }

  /**
   * How many elements an array of a shape has.
   *
   * @throws ArithmeticException if a {@code long} cannot count them
   */
  public static long count(List<Long> shape) {
    long count = shape.contains(0L) ? 0 : 1;
    for (long size : shape) {
      count = Math.multiplyExact(count, size);
    }
    return count;
  }

  /** A type with its sizes, as in {@code [2][3]f32}. */
  public static String describe(Primitive type, List<Long> shape) {
    return String.join("", Lists.map(shape, size -> "[" + size + "]")) + type;
  }
}
