package dev.jera.jit.multicore;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Failure;
import dev.jera.runtime.HostBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PoolTest {
  private static final long MEGABYTE = 1 << 20;

  private final Pool pool = new Pool(Duration.ofDays(1));
  private final HostMemory memory = new HostMemory(pool, 8 * MEGABYTE);

  @Test
  void eachSizeHasTheSmallestClassThatHoldsIt() {
    for (int sizeClass = 0; sizeClass < SizeClasses.of(Pool.MOST_BYTES); sizeClass++) {
      long capacity = SizeClasses.capacity(sizeClass);
      assertEquals(sizeClass, SizeClasses.of(capacity));
      assertEquals(sizeClass + 1, SizeClasses.of(capacity + 1));
      assertEquals(0, capacity % NativeHeap.ALIGNMENT);
    }
  }

  @Test
  void aBlockIsAlignedAndReusedButNeverShowsAnotherOwnerItsData() {
    for (long bytes : new long[] {8, 100_000, 3 * MEGABYTE}) {
      long address;
      try (HostBuffer first = memory.allocate(bytes)) {
        address = first.address();
        first.segment().set(JAVA_LONG, 0, 42);
      }
      assertEquals(0, memory.usedBytes());
      assertEquals(0, address % NativeHeap.ALIGNMENT);
      try (HostBuffer other = new HostMemory(pool, 4 * MEGABYTE).allocate(bytes)) {
        assertEquals(address, other.address());
        assertEquals(0, other.segment().get(JAVA_LONG, 0));
      }
    }
  }

  @Test
  void theScratchOfAWorkerIsNotTheCallers() {
    var scratch = new CompletableFuture<Long>();
    BoxCode code =
        (strand, _, _) -> {
          if (Workers.isWorker()) {
            scratch.complete(strand.blocks.allocate(100));
          }
          var _ = scratch.join();
        };
    Boxes boxes = Boxes.cut(new long[] {2}, _ -> 1, true, 2, 2);
    new Job(new Strand(memory.open()), memory, code, new long[0], boxes, 2, false)
        .run(Workers.SHARED);
    assertFalse(NativeHeap.isPermanent(scratch.join()));
    assertNotEquals(scratch.join(), memory.take(100));
    assertTrue(pool.idleBytes() >= 128);
  }

  @Test
  void theLimitCountsWhatIsInUse() {
    HostBuffer held = memory.allocate(5 * MEGABYTE);
    assertThrows(Failure.Exhausted.class, () -> memory.allocate(4 * MEGABYTE));
    held.close();
    held.close();
    assertEquals(0, memory.usedBytes());
    memory.allocate(8 * MEGABYTE).close();
  }

  @Test
  void sizesThatOverflowOrAreNegativeAreRefused() {
    Blocks blocks = new Strand(memory.open()).blocks;
    assertThrows(Failure.Exhausted.class, () -> blocks.allocate(Blocks.times(1L << 32, 1L << 32)));
    assertThrows(Failure.Exhausted.class, () -> blocks.allocate(Blocks.times(4, -1)));
    assertEquals(0, Blocks.times(Blocks.times(1L << 62, 8), 0));
  }

  @Test
  void releaseKeepsTheNamedBlocksAndClosingFreesTheRest() {
    var strand = new Strand(memory.open());
    var _ = strand.blocks.allocate(10);
    long mark = strand.blocks.mark();
    var _ = strand.blocks.allocate(MEGABYTE);
    long kept = strand.blocks.allocate(2 * MEGABYTE);
    var _ = strand.blocks.allocate(1000);
    strand.blocks.release(mark, new long[] {kept}, 1);
    assertEquals(2, memory.usedBytes() / MEGABYTE);
    strand.close();
    assertEquals(0, memory.usedBytes());
  }

  @Test
  void smallBlocksWaitToBeFreedButOnlyAFewAndNoLargeOne() {
    Blocks blocks = new Strand(memory.open()).blocks;
    var _ = blocks.allocate(MEGABYTE);
    long mark = blocks.mark();
    int waiting = 0;
    for (; waiting < 100 && !blocks.isCluttered(mark, 0); waiting++) {
      var _ = blocks.allocate(100);
    }
    assertEquals(17, waiting);
    blocks.release(mark, new long[0], 0);
    assertFalse(blocks.isCluttered(mark, 0));
    long large = blocks.allocate(MEGABYTE);
    blocks.release(mark, new long[] {large}, 1);
    assertTrue(blocks.isCluttered(mark, 1));
  }

  @Test
  @Timeout(60)
  void idleMemoryIsGivenBack() throws InterruptedException {
    var impatient = new Pool(Duration.ofMillis(200));
    new HostMemory(impatient, MEGABYTE).allocate(MEGABYTE).close();
    assertTrue(impatient.idleBytes() > 0);
    while (impatient.idleBytes() > 0) {
      Thread.sleep(20);
    }
  }
}
