package dev.jera.scalar;

/**
 * A primitive value.
 *
 * @param bits a signed integer sign-extended; anything else as its bit pattern, zero-extended
 */
public record Constant(Primitive type, long bits) {
  public static final Constant FALSE = new Constant(Primitive.BOOL, 0);
  public static final Constant TRUE = new Constant(Primitive.BOOL, 1);

  /** Wraps the bits to the type's width. */
  public Constant {
    bits = type.wrap(bits);
  }

  public static Constant of(boolean value) {
    return value ? TRUE : FALSE;
  }

  /** The value of a floating-point type that is nearest to {@code value}. */
  public static Constant ofFloat(Primitive type, double value) {
    return new Constant(type, type.encode(value));
  }

  /** A whole number in any type. */
  public static Constant ofNumber(Primitive type, long value) {
    return type.isFloat() ? ofFloat(type, (double) value) : new Constant(type, value);
  }

  /** The value of a floating-point constant. */
  public double asDouble() {
    return type.decode(bits);
  }

  @Override
  public String toString() {
    if (type == Primitive.BOOL) {
      return String.valueOf(bits != 0);
    }
    if (type.isFloat()) {
      return (type == Primitive.F64 ? "" + asDouble() : "" + (float) asDouble()) + type;
    }
    return (type.isSigned() ? Long.toString(bits) : Long.toUnsignedString(bits)) + type;
  }
}
