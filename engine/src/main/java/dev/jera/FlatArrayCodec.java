package dev.jera;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jera.runtime.Buffer;
import dev.jera.runtime.Frame;
import dev.jera.scalar.Primitive;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Optional;

/** Java arrays of primitives. An array of {@code f16} is a {@code float[]}, or its bits. */
record FlatArrayCodec(Primitive element, Class<?> component) implements Codec {
  static Optional<Codec> of(Primitive element, Class<?> array) {
    Primitive java = JavaTypes.primitive(array.componentType()).orElseThrow();
    boolean fits =
        java == element
            || (java.isInteger() && element.isInteger() && java.bytes() == element.bytes())
            || (element == Primitive.F16 && (java == Primitive.F32 || java == Primitive.I16));
    return fits
        ? Optional.of(new FlatArrayCodec(element, array.componentType()))
        : Optional.empty();
  }

  /** A size that a Java array can have. */
  static int length(long size) {
    if (size > Integer.MAX_VALUE - 8) {
      throw new ExhaustedException(
          "a Java array cannot hold " + size + " elements; ask for an NdArray");
    }
    return (int) size;
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    int length = Array.getLength(value);
    MemorySegment bytes;
    if (value instanceof boolean[] truths) {
      var copy = new byte[length];
      for (int i = 0; i < length; i++) {
        copy[i] = (byte) (truths[i] ? 1 : 0);
      }
      bytes = MemorySegment.ofArray(copy);
    } else if (element == Primitive.F16 && value instanceof float[] floats) {
      var copy = new short[length];
      for (int i = 0; i < length; i++) {
        copy[i] = Float.floatToFloat16(floats[i]);
      }
      bytes = MemorySegment.ofArray(copy);
    } else {
      bytes = segment(value);
    }
    frame.word(at, length);
    frame.buffer(at + 1, new Foreign(bytes));
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    int length = length(frame.word(at));
    Buffer buffer = frame.buffer(at + 1);
    Object array = Array.newInstance(component, length);
    if (array instanceof boolean[] truths) {
      MemorySegment bytes = Foreign.view(buffer, length);
      for (int i = 0; i < length; i++) {
        truths[i] = bytes.get(JAVA_BYTE, i) != 0;
      }
    } else if (element == Primitive.F16 && array instanceof float[] floats) {
      MemorySegment bytes = Foreign.view(buffer, 2L * length);
      for (int i = 0; i < length; i++) {
        floats[i] = Float.float16ToFloat(bytes.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      }
    } else {
      buffer.read(0, segment(array));
    }
    return array;
  }

  private MemorySegment segment(Object array) {
    return switch (element) {
      case BOOL, I8, U8 -> MemorySegment.ofArray((byte[]) array);
      case I16, U16, F16 ->
          array instanceof char[] chars
              ? MemorySegment.ofArray(chars)
              : MemorySegment.ofArray((short[]) array);
      case I32, U32 -> MemorySegment.ofArray((int[]) array);
      case I64, U64 -> MemorySegment.ofArray((long[]) array);
      case F32 -> MemorySegment.ofArray((float[]) array);
      case F64 -> MemorySegment.ofArray((double[]) array);
    };
  }
}
