package dev.jera.jit.multicore;

import dev.jera.jit.execute.Bounds;
import dev.jera.jit.execute.Memory;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.HostBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Host memory that tells {@link Bounds} of each block. New and freed blocks are filled with
 * rubbish, and a freed one is held back for a while, so that a stale pointer finds no live block.
 */
final class CheckedMemory extends HostMemory {
  private static final byte POISON = (byte) 0xa5;
  private static final long MOST_HELD_BYTES = 1 << 24;

  CheckedMemory(long limit) {
    super(limit);
  }

  @Override
  public long block(Buffer buffer) {
    long block = super.block(buffer);
    Bounds.admit(block, ((HostBuffer) buffer).segment().byteSize());
    return block;
  }

  @Override
  public Session open() {
    return new Checked(this);
  }

  private record Freed(long block, long bytes) {}

  private static final class Checked extends HostSession {
    private final HostMemory memory;
    private final Deque<Freed> held = new ArrayDeque<>();
    private long heldBytes;

    Checked(HostMemory memory) {
      super(memory);
      this.memory = memory;
    }

    @Override
    public long take(long bytes) {
      long block = memory.take(bytes);
      poison(block, bytes);
      Bounds.admit(block, bytes);
      return block;
    }

    @Override
    public void give(long block, long bytes) {
      Bounds.revoke(block);
      poison(block, bytes);
      held.addLast(new Freed(block, bytes));
      heldBytes += bytes;
      while (heldBytes > MOST_HELD_BYTES) {
        letGo();
      }
    }

    @Override
    public boolean isTrifle(long bytes) {
      return false;
    }

    @Override
    public Buffer export(long block, long bytes) {
      return memory.own(block, bytes);
    }

    @Override
    public void close() {
      while (!held.isEmpty()) {
        letGo();
      }
    }

    private void letGo() {
      Freed oldest = held.removeFirst();
      heldBytes -= oldest.bytes();
      memory.give(oldest.block(), oldest.bytes());
    }

    private static void poison(long block, long bytes) {
      Memory.ALL.asSlice(block, bytes).fill(POISON);
    }
  }
}
