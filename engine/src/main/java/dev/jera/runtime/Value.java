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
      return shape.contains(0L)
          ? 0
          : shape.stream().reduce((long) element.bytes(), Math::multiplyExact);
    }
  }
}
