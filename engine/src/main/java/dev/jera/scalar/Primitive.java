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

  /** The name that programs use. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
