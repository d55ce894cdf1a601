package dev.jera;

import dev.jera.runtime.Frame;
import dev.jera.scalar.Primitive;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.stream.Stream;

/** A segment, or what remains of an NIO buffer, as an argument of rank 1. */
record SegmentCodec(Primitive element) implements Codec {
  static boolean accepts(Class<?> java, Primitive element) {
    Class<?> typed =
        switch (element) {
          case BOOL, I8, U8 -> ByteBuffer.class;
          case I16, U16, F16 -> ShortBuffer.class;
          case I32, U32 -> IntBuffer.class;
          case I64, U64 -> LongBuffer.class;
          case F32 -> FloatBuffer.class;
          case F64 -> DoubleBuffer.class;
        };
    return Stream.of(MemorySegment.class, ByteBuffer.class, typed)
        .anyMatch(type -> type.isAssignableFrom(java));
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    if (element.bytes() > 1 && order(value) != ByteOrder.nativeOrder()) {
      throw new Mismatch("a buffer needs order(ByteOrder.nativeOrder())");
    }
    MemorySegment bytes =
        value instanceof java.nio.Buffer buffer
            ? MemorySegment.ofBuffer(buffer)
            : (MemorySegment) value;
    if (bytes.byteSize() % element.bytes() != 0) {
      throw new Mismatch("its size is not a multiple of " + element.bytes() + " bytes");
    }
    frame.word(at, bytes.byteSize() / element.bytes());
    frame.buffer(at + 1, new Foreign(bytes));
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    throw new IllegalStateException("a segment is never a result");
  }

  private static ByteOrder order(Object value) {
    return switch (value) {
      case ByteBuffer buffer -> buffer.order();
      case ShortBuffer buffer -> buffer.order();
      case IntBuffer buffer -> buffer.order();
      case LongBuffer buffer -> buffer.order();
      case FloatBuffer buffer -> buffer.order();
      case DoubleBuffer buffer -> buffer.order();
      default -> ByteOrder.nativeOrder();
    };
  }
}
