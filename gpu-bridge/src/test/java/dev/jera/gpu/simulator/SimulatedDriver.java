package dev.jera.gpu.simulator;

import dev.jera.gpu.device.Driver;
import dev.jera.gpu.kernel.DeviceKernel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** Runs everything at once, on memory that starts as garbage. */
class SimulatedDriver implements Driver {
  /** Blocks that run side by side, latest first, so that they have to wait for one another. */
  private static final int RESIDENT_BLOCKS = 40;

  private final Map<Long, MemorySegment> blocks = new HashMap<>();
  private long handles;

  static MemorySegment garbage(long bytes) {
    return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
        .fill((byte) 0x5b)
        .asSlice(0, bytes);
  }

  @Override
  public long allocate(long bytes) {
    blocks.put(++handles, garbage(bytes));
    return handles;
  }

  @Override
  public void free(long block) {
    blocks.remove(block);
  }

  @Override
  public MemorySegment pin(long bytes) {
    return garbage(bytes);
  }

  @Override
  public void upload(MemorySegment source, long block, long offset) {
    blocks.get(block).asSlice(offset).copyFrom(source);
  }

  @Override
  public void download(long block, long offset, MemorySegment destination) {
    destination.copyFrom(blocks.get(block).asSlice(offset, destination.byteSize()));
  }

  @Override
  public void copy(long from, long to, long bytes) {
    download(from, 0, blocks.get(to).asSlice(0, bytes));
  }

  @Override
  public void finish() {}

  @Override
  public Loaded load(DeviceKernel kernel) {
    var listing = new Listing(kernel);
    Assembler.keep(kernel);
    return new Loaded() {
      @Override
      public void launch(long count, long sharedBytes, long[] arguments) {
        if (sharedBytes > 48 << 10 || arguments.length > 128) {
          throw new IllegalStateException(
              sharedBytes + " bytes of shared memory, " + arguments.length + " arguments");
        }
        var running = new ArrayDeque<SimulatedBlock>();
        for (long next = 0; next < count || !running.isEmpty(); ) {
          while (next < count && running.size() < RESIDENT_BLOCKS) {
            running.addFirst(new SimulatedBlock(listing, next++, sharedBytes, arguments, blocks));
          }
          running.removeIf(SimulatedBlock::advance);
        }
      }

      @Override
      public void unload() {}
    };
  }
}
