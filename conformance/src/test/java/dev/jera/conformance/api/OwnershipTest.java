package dev.jera.conformance.api;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.ArgumentException;
import dev.jera.Backend;
import dev.jera.CancelledException;
import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Options;
import dev.jera.Program;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who may read, change and free memory. */
@Timeout(120)
class OwnershipTest {
  private static final String SOURCE =
      """
      entry count (n: i64) = map i32.i64 (iota n)
      entry sum (xs: []i32) = i32.sum xs
      entry bump [n] (xs: *[n]i32) (ys: [n]i32) = xs with [0] = ys[n - 1] + 1
      entry grid (rows: [][]i32) = map (map (* 2)) rows
      entry spin (xs: []i32) = loop x = xs[0] while x >= 0 do (x + xs[1]) % 7
      entry truths (bs: []bool) = i32.sum (map i32.bool bs)
      """;

  @ParameterizedTest
  @EnumSource(Backend.class)
  void consumedArraysCannotBeUsedAgain(Backend backend) {
    try (Program program = Backends.load(SOURCE, backend)) {
      NdArray first = program.call(NdArray.class, "count", 3);
      assertThrows(ArgumentException.class, () -> program.call("bump", first, new int[2]));
      NdArray second = program.call(NdArray.class, "bump", first, new int[] {0, 0, 8});
      var used = assertThrows(IllegalStateException.class, () -> program.call("sum", first));
      assertEquals("NdArray [3]i32 has been consumed", used.getMessage());
      first.close();
      assertArrayEquals(new int[] {9, 1, 2}, second.toArray(int[].class));
      assertArrayEquals(new int[] {3, 1, 2}, program.<int[]>call("bump", second, second));
      assertThrows(IllegalStateException.class, () -> second.toArray(int[].class));
    }
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void arraysOutliveTheirProgramAndCrossBackEnds(Backend backend) {
    NdArray doubled;
    try (Program program = Backends.load(SOURCE, backend);
        NdArray rows = program.upload(new int[][] {{1, 2}, {3, 4}}, ElementType.I32)) {
      doubled = program.call(NdArray.class, "grid", rows);
    }
    try (Program other = Engine.load(SOURCE)) {
      assertArrayEquals(new int[][] {{4, 8}, {12, 16}}, other.<int[][]>call("grid", doubled));
      assertArrayEquals(new int[] {2, 4, 6, 8}, doubled.toArray(int[].class));
      doubled.close();
      var closed = assertThrows(IllegalStateException.class, () -> other.call("grid", doubled));
      assertEquals("NdArray [2][2]i32 is closed", closed.getMessage());
    }
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void theCallersMemoryIsNeverChanged(Backend backend) {
    try (Program program = Backends.load(SOURCE, backend);
        Arena arena = Arena.ofConfined()) {
      int[] array = {1, 2};
      MemorySegment segment = arena.allocateFrom(JAVA_INT, array);
      NdArray wrapped = NdArray.wrap(segment, ElementType.I32, 2);
      for (Object given : List.of(array, segment, segment.asReadOnly(), wrapped, wrapped)) {
        assertArrayEquals(new int[] {3, 2}, program.<int[]>call("bump", given, given));
      }
      assertArrayEquals(new int[] {1, 2}, array);
      assertArrayEquals(array, segment.toArray(JAVA_INT));
      assertEquals(2, program.<Integer>call("truths", MemorySegment.ofArray(new byte[] {7, 0, 1})));
    }
  }

  @Test
  void aMappedFileGoesInWithoutACopy(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("numbers");
    var bytes = new byte[64 << 20];
    bytes[bytes.length - 4] = 5;
    Files.write(file, bytes);
    try (Program program = Engine.load(SOURCE, Options.defaults().memoryLimit(1 << 20));
        Arena arena = Arena.ofShared();
        FileChannel channel = FileChannel.open(file)) {
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes.length, arena);
      assertEquals(5, program.<Integer>call("sum", mapped));
    }
  }

  @Test
  void anArenaCannotBeClosedUnderACall() throws InterruptedException {
    Arena arena = Arena.ofShared();
    MemorySegment segment = arena.allocateFrom(JAVA_INT, 1, 2);
    try (Program program = Engine.load(SOURCE)) {
      Thread caller =
          Thread.ofPlatform()
              .start(
                  () ->
                      assertThrows(CancelledException.class, () -> program.call("spin", segment)));
      while (Arrays.stream(caller.getStackTrace())
          .noneMatch(frame -> frame.getMethodName().equals("resume"))) {
        Thread.sleep(5);
      }
      assertThrows(IllegalStateException.class, arena::close);
      caller.interrupt();
      caller.join();
      arena.close();
      assertThrows(IllegalStateException.class, () -> program.call("sum", segment));
    }
  }

  @Test
  void arraysThatAreNeverClosedAreCollected() {
    try (Program program = Engine.load(SOURCE, Options.defaults().memoryLimit(256 << 20))) {
      for (int round = 0; round < 200; round++) {
        assertEquals(4_000_000, program.call(NdArray.class, "count", 1_000_000).byteSize());
      }
    }
  }

  @Test
  void closingRacesWithCalls() throws Exception {
    try (Program program = Engine.load(SOURCE);
        ExecutorService threads = Executors.newFixedThreadPool(4)) {
      for (int round = 0; round < 200; round++) {
        NdArray numbers = program.call(NdArray.class, "count", 10_000);
        Callable<Boolean> rightOrRefused =
            () -> {
              try {
                return program.<Integer>call("sum", numbers) == 49_995_000;
              } catch (IllegalStateException closed) {
                return true;
              }
            };
        var calls = IntStream.range(0, 4).mapToObj(_ -> threads.submit(rightOrRefused)).toList();
        numbers.close();
        program.call("bump", new int[10_000], new int[10_000]);
        for (Future<Boolean> call : calls) {
          assertTrue(call.get());
        }
      }
    }
  }
}
