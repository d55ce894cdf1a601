package dev.jera;

import dev.jera.scalar.Primitive;

/** Futhark's primitive types, which are the elements of an {@link NdArray}. */
public enum ElementType {
  BOOL,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F16,
  F32,
  F64;

  /** The size of one element. */
  public int bytes() {
    return primitive().bytes();
  }

  Primitive primitive() {
    return Primitive.valueOf(name());
  }
}
