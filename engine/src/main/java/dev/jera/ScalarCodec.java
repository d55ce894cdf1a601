package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.runtime.Frame;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;

/**
 * Scalars. A Java value is handled as the {@link Constant#bits()} of its own type, so that bound
 * methods need not box it. Integers of one width keep their bits, and all others their value.
 *
 * @param java the Futhark type that has the Java type's values
 */
record ScalarCodec(Primitive type, Primitive java) implements Codec {
  static ScalarCodec of(Primitive type, Class<?> raw, Direction direction) {
    return JavaTypes.primitive(raw)
        .filter(java -> direction == Direction.RESULT ? holds(java, type) : accepts(type, java))
        .map(java -> new ScalarCodec(type, java))
        .orElseThrow(() -> Mismatch.between(new ValueType.Scalar(type), raw));
  }

  private static boolean holds(Primitive wide, Primitive narrow) {
    return wide.isFloat() == narrow.isFloat()
        && wide.isInteger() == narrow.isInteger()
        && wide.bytes() >= narrow.bytes();
  }

  private static boolean accepts(Primitive type, Primitive java) {
    return holds(type, java)
        || (type.isInteger() && java.isInteger())
        || (type == Primitive.F16 && java == Primitive.F32);
  }

  long encode(long bits) {
    if (type == java) {
      return bits;
    }
    long word = convert(bits, java, type);
    boolean changed = word != bits || (type == Primitive.U64 && bits < 0);
    if (type.isInteger() && type.bytes() != java.bytes() && changed) {
      throw new Mismatch(bits + " is out of range for " + type);
    }
    return word;
  }

  long decode(long word) {
    return type == java ? word : convert(word, type, java);
  }

  private static long convert(long bits, Primitive from, Primitive to) {
    return (to.isFloat()
            ? Constant.ofFloat(to, new Constant(from, bits).asDouble())
            : new Constant(to, bits))
        .bits();
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    long bits =
        switch (value) {
          case Boolean truth -> truth ? 1 : 0;
          case Character character -> character;
          case Float number -> Integer.toUnsignedLong(Float.floatToRawIntBits(number));
          case Double number -> Double.doubleToRawLongBits(number);
          default -> ((Number) value).longValue();
        };
    frame.word(at, encode(bits));
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    long bits = decode(frame.word(at));
    return switch (java) {
      case BOOL -> bits != 0;
      case I8, U8 -> (byte) bits;
      case I16 -> (short) bits;
      case U16 -> (char) bits;
      case I32, U32 -> (int) bits;
      case I64, U64 -> bits;
      case F16, F32 -> Float.intBitsToFloat((int) bits);
      case F64 -> Double.longBitsToDouble(bits);
    };
  }
}
