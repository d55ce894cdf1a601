package dev.jera.jit.vector.machine;

import dev.jera.scalar.Primitive;

/**
 * What a register holds.
 *
 * @param element a signed integer, {@code f32} or {@code f64}; for a mask, that of the vectors that
 *     it can steer
 */
public record Shape(Primitive element, int lanes, boolean isMask) {
  /** The element that holds a primitive type. */
  public static Primitive elementOf(Primitive type) {
    return type == Primitive.F32 || type == Primitive.F64 ? type : integerLike(type);
  }

  /** The signed integer of the same width. */
  public static Primitive integerLike(Primitive type) {
    return switch (type.bytes()) {
      case Byte.BYTES -> Primitive.I8;
      case Short.BYTES -> Primitive.I16;
      case Integer.BYTES -> Primitive.I32;
      default -> Primitive.I64;
    };
  }

  public Shape mask() {
    return new Shape(element, lanes, true);
  }

  public Shape vector() {
    return new Shape(element, lanes, false);
  }

  /** A vector of as many integers of the same width. */
  public Shape integers() {
    return new Shape(integerLike(element), lanes, false);
  }

  public int bytes() {
    return element.bytes() * lanes;
  }
}
