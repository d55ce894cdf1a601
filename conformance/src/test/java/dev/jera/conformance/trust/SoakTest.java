package dev.jera.conformance.trust;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.CheckException;
import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.ExhaustedException;
import dev.jera.NdArray;
import dev.jera.Options;
import dev.jera.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Calls, failures and cancellations from many threads, while the program is reloaded. Its memory is
 * limited, so a leak of arrays fails a call. The system property {@code soak.seconds} chooses a
 * longer run.
 */
class SoakTest {
  private static final int THREADS = 16;
  private static final long MEMORY_LIMIT = 64 << 20;
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 4));
  private static final Duration BETWEEN_SAVES = Duration.ofMillis(250);
  private static final int REPORTS = 10;

  @TempDir Path directory;

  private final AtomicBoolean done = new AtomicBoolean();

  @Test
  void everyAnswerIsRight() throws Exception {
    Options options = Options.defaults().memoryLimit(MEMORY_LIMIT);
    long calls = 0;
    try (Program live = Engine.watch(save(0), options);
        ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      List<Future<Long>> callers = new ArrayList<>();
      for (int seed = 0; seed < THREADS; seed++) {
        var random = new Random(seed);
        callers.add(threads.submit(() -> keepCalling(live, random)));
      }
      try {
        keepSaving();
      } finally {
        done.set(true);
      }
      for (Future<Long> caller : callers) {
        calls += caller.get();
      }
    }
    System.out.println(calls + " calls");
    assertTrue(calls >= THREADS);
  }

  private void keepSaving() throws IOException, InterruptedException {
    long saves = LENGTH.dividedBy(BETWEEN_SAVES);
    for (int version = 1; version <= saves; version++) {
      Thread.sleep(BETWEEN_SAVES);
      save(version);
      if (version % Math.ceilDiv(saves, REPORTS) == 0) {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        System.out.printf(
            "version %s: %s MB of heap, %s MB of code and classes%n",
            version,
            memory.getHeapMemoryUsage().getUsed() >> 20,
            memory.getNonHeapMemoryUsage().getUsed() >> 20);
      }
    }
  }

  private static String source(int version) {
    return """
      def version = %si32
      entry sums (xs: []i32) = map (+ version) (scan (+) 0 xs) ++ [version]
      entry evens (xs: []i32) = filter (\\x -> x & 1 == 0) xs
      entry counts (xs: []i32) = hist (+) 0i32 8 (map (\\x -> i64.i32 (x & 7)) xs) (map (const 1) xs)
      entry stray (xs: []i32) = map (\\i -> xs[i + 1]) (indices xs)
      entry endless (xs: []i32) = loop xs while xs[0] != -1 do map (& 0xffff) (reverse xs)
      entry greedy (xs: []i32) = scan (+) 0 (flatten (replicate 100000000 xs))
      """
        .formatted(version);
  }

  private Path save(int version) throws IOException {
    Path draft = Files.writeString(directory.resolve("draft"), source(version));
    return Files.move(draft, directory.resolve("main.fut"), ATOMIC_MOVE);
  }

  private long keepCalling(Program live, Random random) throws InterruptedException {
    long calls = 0;
    do {
      int[] xs = random.ints(1 + random.nextInt(1 << random.nextInt(17)), 0, 1000).toArray();
      call(live, xs, random.nextInt(6));
      calls++;
      Thread.sleep(random.nextInt(20));
    } while (!done.get());
    return calls;
  }

  private static void call(Program live, int[] xs, int kind) throws InterruptedException {
    switch (kind) {
      case 0 -> {
        int[] sums = live.call("sums", xs);
        int[] expected = Arrays.copyOf(xs, xs.length + 1);
        expected[0] += sums[xs.length];
        Arrays.parallelPrefix(expected, 0, xs.length, Integer::sum);
        expected[xs.length] = sums[xs.length];
        assertArrayEquals(expected, sums);
      }
      case 1 -> {
        try (NdArray given = live.upload(xs, ElementType.I32);
            NdArray evens = live.call(NdArray.class, "evens", given)) {
          assertArrayEquals(
              Arrays.stream(xs).filter(x -> x % 2 == 0).toArray(), evens.toArray(int[].class));
        }
      }
      case 2 -> {
        int[] expected = new int[8];
        Arrays.stream(xs).forEach(x -> expected[x % 8]++);
        assertArrayEquals(expected, live.<int[]>call("counts", xs));
      }
      case 3 -> {
        var failed = assertThrows(CheckException.class, () -> live.call("stray", xs));
        assertEquals(5, failed.location().line());
      }
      case 4 -> {
        CompletableFuture<int[]> endless = live.callAsync(int[].class, "endless", xs);
        Thread.sleep(1);
        assertTrue(endless.cancel(true));
      }
      default -> assertThrows(ExhaustedException.class, () -> live.call("greedy", xs));
    }
  }
}
