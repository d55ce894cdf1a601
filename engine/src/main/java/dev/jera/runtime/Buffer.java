package dev.jera.runtime;

import java.lang.foreign.MemorySegment;

/**
 * Memory that a back end can compute on: off the heap, or on a device. Any thread may use or close
 * it, and it outlives the program that made it. The segments may be on the heap.
 */
public interface Buffer extends AutoCloseable {
  /** Fills the destination with the bytes from the offset on. */
  void read(long offset, MemorySegment destination);

  void write(long offset, MemorySegment source);

  @Override
  void close();
}
