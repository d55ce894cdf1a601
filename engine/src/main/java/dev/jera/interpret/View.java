package dev.jera.interpret;

import dev.jera.runtime.Failure;
import java.util.Arrays;

/** A strided array over storage that has one word to each element, whatever its type. */
final class View {
  private static final int MOST_ELEMENTS = Integer.MAX_VALUE - 8;

  final long[] data;
  final long offset;
  final long[] shape;
  final long[] strides;

  View(long[] data, long offset, long[] shape, long[] strides) {
    this.data = data;
    this.offset = offset;
    this.shape = shape;
    this.strides = strides;
  }

  /** An array of zeros in row-major order. */
  static View allocate(long[] shape) {
    double count = 1;
    for (long size : shape) {
      if (size < 0) {
        throw new IllegalStateException("a negative size in " + Arrays.toString(shape));
      }
      count = size == 0 ? 0 : count * (double) size;
    }
    if (count > MOST_ELEMENTS) {
      throw new Failure.Exhausted(
          "an array of shape " + Arrays.toString(shape) + " is too large for the interpreter");
    }
    return new View(new long[(int) count], 0, shape, rowMajor(shape));
  }

  private static long[] rowMajor(long[] shape) {
    var strides = new long[shape.length];
    long stride = 1;
    for (int d = shape.length - 1; d >= 0; d--) {
      strides[d] = stride;
      stride *= shape[d];
    }
    return strides;
  }

  /** How far a position along a dimension lies from the first. */
  long distance(int dimension, long index) {
    if (index < 0 || index >= shape[dimension]) {
      throw new IllegalStateException(
          "the unchecked index " + index + " is outside " + Arrays.toString(shape));
    }
    return index * strides[dimension];
  }

  /** Consecutive rows. */
  View rows(long start, long count) {
    long[] fewer = shape.clone();
    fewer[0] = count;
    return new View(data, offset + start * strides[0], fewer, strides);
  }

  View transpose(int[] order) {
    var newShape = new long[order.length];
    var newStrides = new long[order.length];
    for (int d = 0; d < order.length; d++) {
      newShape[d] = shape[order[d]];
      newStrides[d] = strides[order[d]];
    }
    return new View(data, offset, newShape, newStrides);
  }

  View reshape(long[] newShape) {
    if (count(newShape) != count(shape)) {
      throw mismatch(newShape);
    }
    View packed = packed();
    return new View(packed.data, packed.offset, newShape, rowMajor(newShape));
  }

  /** The same array in row-major order, copied only if it has to be. */
  View packed() {
    return Arrays.equals(strides, rowMajor(shape)) ? this : copy();
  }

  View copy() {
    View copy = allocate(shape);
    copy.assign(this);
    return copy;
  }

  /** Overwrites every element. The source may overlap this array. */
  void assign(View source) {
    if (!Arrays.equals(shape, source.shape)) {
      throw source.mismatch(shape);
    }
    if (count(shape) != 0) {
      View apart = source.data == data ? source.copy() : source;
      assign(0, offset, apart, apart.offset);
    }
  }

  private void assign(int dimension, long to, View source, long from) {
    long toStride = strides[dimension];
    long fromStride = source.strides[dimension];
    for (long i = 0; i < shape[dimension]; i++) {
      if (dimension == shape.length - 1) {
        data[(int) (to + i * toStride)] = source.data[(int) (from + i * fromStride)];
      } else {
        assign(dimension + 1, to + i * toStride, source, from + i * fromStride);
      }
    }
  }

  static long count(long[] shape) {
    long count = 1;
    for (long size : shape) {
      count *= size;
    }
    return count;
  }

  IllegalStateException mismatch(long[] expected) {
    return new IllegalStateException(
        "an array of shape %s stands where %s is declared"
            .formatted(Arrays.toString(shape), Arrays.toString(expected)));
  }
}
