package dev.jera.scalar;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A primitive type. In memory a {@code bool} is one byte that holds 0 or 1. */
public enum Primitive {
  BOOL(1),
  I8(1),
  I16(2),
  I32(4),
  I64(8),
  U8(1),
  U16(2),
  U32(4),
  U64(8),
  F16(2),
  F32(4),
  F64(8);

  private final int bytes;

  Primitive(int bytes) {
    this.bytes = bytes;
  }

  public static Optional<Primitive> named(String name) {
    return Arrays.stream(values()).filter(type -> type.toString().equals(name)).findFirst();
  }

  public int bytes() {
    return bytes;
  }

  public int bits() {
    return bytes * Byte.SIZE;
  }

  public boolean isSigned() {
    return this == I8 || this == I16 || this == I32 || this == I64;
  }

  public boolean isUnsigned() {
    return this == U8 || this == U16 || this == U32 || this == U64;
  }

  public boolean isInteger() {
    return isSigned() || isUnsigned();
  }

  public boolean isFloat() {
    return this == F16 || this == F32 || this == F64;
  }

  /** The low bits that the type has room for, extended as {@link Constant} holds them. */
  public long wrap(long bits) {
    int unused = Long.SIZE - bits();
    return isSigned() ? bits << unused >> unused : bits << unused >>> unused;
  }

  /** The bits of the value of this floating-point type that is nearest to {@code value}. */
  public long encode(double value) {
    return switch (this) {
      case F16 -> Short.toUnsignedLong(Float.floatToFloat16(roundToOdd(value)));
      case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
      case F64 -> Double.doubleToRawLongBits(value);
      default -> throw new IllegalStateException(this + " is not a floating-point type");
    };
  }

  /**
   * The neighbour whose last bit is set, if none is exact. Rounding that again makes no new tie.
   */
  private static float roundToOdd(double value) {
    float nearest = (float) value;
    int bits = Float.floatToRawIntBits(nearest) - (Math.abs(nearest) > Math.abs(value) ? 1 : 0);
    return nearest == value ? nearest : Float.intBitsToFloat(bits | 1);
  }

  /** The value that the bits have in this floating-point type. */
  public double decode(long bits) {
    return switch (this) {
      case F16 -> Float.float16ToFloat((short) bits);
      case F32 -> Float.intBitsToFloat((int) bits);
      case F64 -> Double.longBitsToDouble(bits);
      default -> throw new IllegalStateException(this + " is not a floating-point type");
    };
  }

  /** The name that programs use. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
