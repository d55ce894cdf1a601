package dev.jera.runtime;

import java.lang.foreign.MemorySegment;

/** A buffer in this process's own memory. Back ends on the CPU compute on any such buffer. */
public interface HostBuffer extends Buffer {
  /** A native segment that starts where the buffer does, and is at least as long. */
  MemorySegment segment();

  /** Memory that stays its owner's: closing the buffer does nothing. */
  record Borrowed(MemorySegment segment) implements HostBuffer {
    @Override
    public void close() {}
  }

  default long address() {
    return segment().address();
  }

  @Override
  default void read(long offset, MemorySegment destination) {
    MemorySegment.copy(segment(), offset, destination, 0, destination.byteSize());
  }

  @Override
  default void write(long offset, MemorySegment source) {
    MemorySegment.copy(source, 0, segment(), offset, source.byteSize());
  }
}
