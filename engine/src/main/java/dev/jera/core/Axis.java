package dev.jera.core;

import dev.jera.scalar.Primitive;

/** One dimension of an index space: an {@code i64} from 0 up to a size that is not negative. */
public record Axis(Variable index, Atom size) {
  public static Axis over(Atom size) {
    return new Axis(new Variable("i", Primitive.I64), size);
  }
}
