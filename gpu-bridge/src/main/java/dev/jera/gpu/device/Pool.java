package dev.jera.gpu.device;

import dev.jera.runtime.Failure;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.TreeMap;

/** A device's memory. Blocks that are given back are kept for reuse until memory runs short. */
final class Pool {
  private static final long SMALLEST = 512;

  /** There are this many sizes between one power of two and the next. */
  private static final int STEPS = 16;

  /** Idle blocks are freed rather than let the pool grow past them by this share of the device. */
  private static final int IDLE_SHARE = 4;

  private final Driver driver;
  private final Candidate device;
  private final Map<Long, Block> live = new HashMap<>();

  /**
   * In order of handle, so that the same calls get the same blocks, and their graphs can replay.
   */
  private final Map<Long, TreeMap<Long, Block>> idle = new TreeMap<>();

  private long liveBytes;
  private long idleBytes;

  Pool(Driver driver, Candidate device) {
    this.driver = driver;
    this.device = device;
  }

  Block take(long bytes) {
    if (bytes > device.memoryBytes()) {
      throw exhausted(bytes);
    }
    long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / STEPS);
    long capacity = Math.ceilDiv(Math.max(bytes, 1), step) * step;
    Map.Entry<Long, Block> spare = sized(capacity).pollFirstEntry();
    Block block = spare != null ? spare.getValue() : new Block(allocate(capacity), capacity);
    idleBytes -= spare != null ? capacity : 0;
    liveBytes += capacity;
    live.put(block.handle, block);
    return block;
  }

  /** OpenCL may agree to any size and fail later, so the pool keeps count itself. */
  private long allocate(long capacity) {
    long room = device.memoryBytes() - liveBytes - capacity;
    if (idleBytes > Math.min(room, device.memoryBytes() / IDLE_SHARE)) {
      trim();
    }
    long handle = room < 0 ? 0 : driver.allocate(capacity);
    if (handle == 0 && idleBytes > 0) {
      trim();
      return allocate(capacity);
    }
    if (handle == 0) {
      throw exhausted(capacity);
    }
    return handle;
  }

  Block block(long handle) {
    return Objects.requireNonNull(live.get(handle));
  }

  void give(long handle) {
    Block block = Objects.requireNonNull(live.remove(handle));
    block.forget();
    liveBytes -= block.capacity;
    idleBytes += block.capacity;
    sized(block.capacity).put(handle, block);
  }

  /** Gives all idle blocks back to the driver. */
  void trim() {
    idle.values().forEach(blocks -> blocks.keySet().forEach(driver::free));
    idle.clear();
    idleBytes = 0;
  }

  private SequencedMap<Long, Block> sized(long capacity) {
    return idle.computeIfAbsent(capacity, _ -> new TreeMap<>());
  }

  private Failure exhausted(long bytes) {
    return new Failure.Exhausted(
        String.format(
            Locale.ROOT,
            "out of memory on %s: no room for %,d more bytes, with %,d of %,d in use; close arrays"
                + " that are no longer needed, or use smaller ones",
            device.name(),
            bytes,
            liveBytes,
            device.memoryBytes()));
  }
}
