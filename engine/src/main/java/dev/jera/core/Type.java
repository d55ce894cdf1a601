package dev.jera.core;

import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A scalar, which has an empty shape, or a regular array of scalars.
 *
 * @param shape {@code i64} sizes, outermost first
 */
public record Type(Primitive primitive, List<Atom> shape) {
  public Type {
    shape = List.copyOf(shape);
  }

  public static Type of(Primitive primitive) {
    return new Type(primitive, List.of());
  }

  public int rank() {
    return shape.size();
  }

  /** What is left after indexing the outer dimensions. */
  public Type row(int dimensions) {
    return new Type(primitive, Lists.drop(shape, dimensions));
  }

  /** An array of this type, with the given outer dimensions. */
  public Type arrayOf(List<Atom> outer) {
    return new Type(primitive, Lists.concat(outer, shape));
  }

  public Type mapSizes(UnaryOperator<Atom> change) {
    return shape.isEmpty() ? this : new Type(primitive, Lists.map(shape, change));
  }
}
