package dev.jera.gpu.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A block of device memory, with a mirror of the pages that host code has touched. A host loop over
 * an array thus waits for the device once a page rather than once an element, and stores travel
 * only when the device needs them.
 */
final class Block {
  private static final int PAGE = 1 << 13;

  final long handle;
  final long capacity;
  private final Map<Long, Page> pages = new HashMap<>();
  private final List<Page> dirty = new ArrayList<>();

  /**
   * Part of the mirror. The bytes from {@code from} up to {@code to} are newer than the device's.
   */
  private static final class Page {
    final long start;
    final MemorySegment bytes;
    boolean complete;
    long from;
    long to;

    Page(long start, long size) {
      this.start = start;
      this.bytes = MemorySegment.ofArray(new long[(int) (size / Long.BYTES)]);
    }
  }

  /** Brings bytes from the device. */
  interface Fetch {
    void into(MemorySegment destination, long block, long offset);
  }

  Block(long handle, long capacity) {
    this.handle = handle;
    this.capacity = capacity;
  }

  long load(long offset, int bytes, Gpu gpu, Fetch fetch) {
    Page page = page(offset);
    long at = offset - page.start;
    if (at < page.from || at + bytes > page.to) {
      complete(page, gpu, fetch);
    }
    return switch (bytes) {
      case Byte.BYTES -> page.bytes.get(JAVA_BYTE, at);
      case Short.BYTES -> page.bytes.get(JAVA_SHORT, at);
      case Integer.BYTES -> page.bytes.get(JAVA_INT, at);
      default -> page.bytes.get(JAVA_LONG, at);
    };
  }

  void store(long offset, int bytes, long bits, Gpu gpu, Fetch fetch) {
    Page page = page(offset);
    long at = offset - page.start;
    if (page.from < page.to && (at + bytes < page.from || at > page.to)) {
      complete(page, gpu, fetch);
    }
    if (page.from == page.to) {
      dirty.add(page);
      page.from = at;
      page.to = at;
    }
    page.from = Math.min(page.from, at);
    page.to = Math.max(page.to, at + bytes);
    switch (bytes) {
      case Byte.BYTES -> page.bytes.set(JAVA_BYTE, at, (byte) bits);
      case Short.BYTES -> page.bytes.set(JAVA_SHORT, at, (short) bits);
      case Integer.BYTES -> page.bytes.set(JAVA_INT, at, (int) bits);
      default -> page.bytes.set(JAVA_LONG, at, bits);
    }
  }

  /** Readies the block for the device, which may be about to write to it. */
  void hand(Gpu gpu, boolean written) {
    if (!pages.isEmpty()) {
      flush(gpu);
      if (written) {
        forget();
      }
    }
  }

  void forget() {
    pages.clear();
    dirty.clear();
  }

  private void flush(Gpu gpu) {
    for (Page page : dirty) {
      gpu.upload(
          page.bytes.asSlice(page.from, page.to - page.from), handle, page.start + page.from);
      page.from = 0;
      page.to = 0;
    }
    dirty.clear();
  }

  private void complete(Page page, Gpu gpu, Fetch fetch) {
    if (!page.complete) {
      flush(gpu);
      fetch.into(page.bytes, handle, page.start);
      page.complete = true;
    }
  }

  private Page page(long offset) {
    return pages.computeIfAbsent(
        offset / PAGE, number -> new Page(number * PAGE, Math.min(PAGE, capacity - number * PAGE)));
  }
}
