package dev.jera.runtime;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.util.List;

/** One leaf of an argument or a result. */
public sealed interface Value {
  record Scalar(Constant constant) implements Value {}

  /** An array in row-major order, from the start of its buffer. */
  record Array(Primitive element, List<Long> shape, Buffer buffer) implements Value {
    public long bytes() {
      return Math.multiplyExact(Elements.count(shape), element.bytes());
    }
  }

  /** Whether one of the values has this very buffer. */
  static boolean uses(List<Value> values, Buffer buffer) {
    for (Value value : values) {
      if (value instanceof Array array && array.buffer == buffer) {
        return true;
      }
    }
    return false;
  }

  /** Frees the buffers of some values, but not those that they share with others. */
  static void close(List<Value> values, List<Value> kept) {
    for (Value value : values) {
      if (value instanceof Array array && !uses(kept, array.buffer)) {
        array.buffer().close();
      }
    }
  }
}
