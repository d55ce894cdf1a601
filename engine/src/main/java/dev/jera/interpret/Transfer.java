package dev.jera.interpret;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import dev.jera.runtime.HostBuffer;
import dev.jera.scalar.Primitive;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Moves arrays between the caller's buffers and the interpreter's own storage. */
final class Transfer {
  private Transfer() {}

  /** Memory that the garbage collector frees. */
  static HostBuffer allocate(long bytes) {
    try {
      return new HostBuffer.Borrowed(Arena.ofAuto().allocate(bytes, Long.BYTES));
    } catch (OutOfMemoryError _) {
      throw new Failure.Exhausted("there is no room for " + bytes + " bytes");
    }
  }

  static View read(Buffer buffer, Primitive type, long[] shape) {
    MemorySegment memory = ((HostBuffer) buffer).segment();
    View view = View.allocate(shape);
    for (int i = 0; i < view.data.length; i++) {
      view.data[i] =
          type.wrap(
              switch (type.bytes()) {
                case Byte.BYTES -> memory.getAtIndex(JAVA_BYTE, i);
                case Short.BYTES -> memory.getAtIndex(JAVA_SHORT_UNALIGNED, i);
                case Integer.BYTES -> memory.getAtIndex(JAVA_INT_UNALIGNED, i);
                default -> memory.getAtIndex(JAVA_LONG_UNALIGNED, i);
              });
    }
    return view;
  }

  static Buffer write(View array, Primitive type) {
    View view = array.packed();
    long count = View.count(view.shape);
    HostBuffer buffer = allocate(count * type.bytes());
    MemorySegment memory = buffer.segment();
    for (long i = 0; i < count; i++) {
      long word = view.data[(int) (view.offset + i)];
      switch (type.bytes()) {
        case Byte.BYTES -> memory.setAtIndex(JAVA_BYTE, i, (byte) word);
        case Short.BYTES -> memory.setAtIndex(JAVA_SHORT_UNALIGNED, i, (short) word);
        case Integer.BYTES -> memory.setAtIndex(JAVA_INT_UNALIGNED, i, (int) word);
        default -> memory.setAtIndex(JAVA_LONG_UNALIGNED, i, word);
      }
    }
    return buffer;
  }
}
