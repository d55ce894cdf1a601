package dev.jera;

import dev.jera.runtime.Buffer;
import dev.jera.runtime.HostBuffer;
import java.lang.foreign.MemorySegment;

/** Memory that no back end owns: a user's segment, or bytes on the Java heap. */
record Foreign(MemorySegment bytes) implements Buffer {
  /** Stands for an array that is empty or all zeros, and whose sizes may be unknown. */
  static final Foreign NOTHING = new Foreign(MemorySegment.ofArray(new byte[0]));

  static Foreign onHeap(long size) {
    var words = new long[Math.toIntExact(Math.ceilDiv(size, Long.BYTES))];
    return new Foreign(MemorySegment.ofArray(words).asSlice(0, size));
  }

  /** The start of any buffer as a segment, which is a copy only if the buffer is on a device. */
  static MemorySegment view(Buffer buffer, long size) {
    if (buffer instanceof Foreign foreign) {
      return foreign.bytes.asSlice(0, size);
    } else if (buffer instanceof HostBuffer host) {
      return host.segment().asSlice(0, size);
    }
    MemorySegment copy = onHeap(size).bytes;
    buffer.read(0, copy);
    return copy;
  }

  @Override
  public void read(long offset, MemorySegment destination) {
    MemorySegment.copy(bytes, offset, destination, 0, destination.byteSize());
  }

  @Override
  public void write(long offset, MemorySegment source) {
    MemorySegment.copy(source, 0, bytes, offset, source.byteSize());
  }

  @Override
  public void close() {}
}
