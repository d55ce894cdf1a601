package dev.jera.cli.data;

import dev.jera.runtime.Elements;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;

/** Collects bytes whose number is not known beforehand. */
final class Spool implements AutoCloseable {
  private static final long LARGEST_CHUNK = 16 << 20;

  private final Arena scratch = Arena.ofConfined();
  private final List<MemorySegment> full = new ArrayList<>();
  private MemorySegment chunk = scratch.allocate(256);
  private long used;

  /** Adds an element. All that one spool is given have one type. */
  void add(Primitive type, long bits) {
    makeRoom();
    Elements.set(chunk, type, used / type.bytes(), bits);
    used += type.bytes();
  }

  void addAll(ReadableByteChannel channel) throws IOException {
    for (int count = 0; count >= 0; count = channel.read(chunk.asSlice(used).asByteBuffer())) {
      used += count;
      makeRoom();
    }
  }

  private void makeRoom() {
    if (used == chunk.byteSize()) {
      full.add(chunk);
      chunk = scratch.allocate(Math.min(4 * used, LARGEST_CHUNK));
      used = 0;
    }
  }

  MemorySegment join(Arena arena) {
    List<MemorySegment> parts = Lists.concat(full, List.of(chunk.asSlice(0, used)));
    MemorySegment all =
        arena.allocate(parts.stream().mapToLong(MemorySegment::byteSize).sum(), Long.BYTES);
    long offset = 0;
    for (MemorySegment part : parts) {
      all.asSlice(offset).copyFrom(part);
      offset += part.byteSize();
    }
    return all;
  }

  @Override
  public void close() {
    scratch.close();
  }
}
