package dev.jera.jit.vector.machine;

/** An operation on registers. Those up to {@link #ULE} have the Vector API's names. */
public enum Opcode {
  NEG,
  ABS,
  NOT,
  SQRT,
  BIT_COUNT,
  LEADING_ZEROS_COUNT,
  TRAILING_ZEROS_COUNT,
  ADD,
  SUB,
  MUL,
  DIV,
  MIN,
  MAX,
  UMIN,
  UMAX,
  AND,
  OR,
  XOR,
  LSHL,
  ASHR,
  LSHR,
  FMA,
  /** A comparison may have a mask as a third operand, outside which it gives false. */
  EQ,
  NE,
  LT,
  LE,
  ULT,
  ULE,
  MOVE,
  /** The first operand, with the second in the lanes of the third. */
  BLEND,
  /** As many lanes as fit, from the first on; any others are zero. So is the next. */
  CONVERT,
  ZERO_EXTEND,
  REINTERPRET,
  /** The same lanes in a mask for other elements. */
  MASK_CAST;

  boolean compares() {
    return compareTo(EQ) >= 0 && compareTo(ULE) <= 0;
  }
}
