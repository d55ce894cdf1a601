package dev.jera.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The run time, on each device that this machine has. */
class DeviceTest {
  private static Compiled compile(String source, String backend) {
    return compile(source, backend, Settings.Vectors.WHEN_WARM);
  }

  private static Compiled compile(String source, String backend, Settings.Vectors specialise) {
    try {
      return Programs.compile(source, backend, specialise);
    } catch (Failure.Unavailable missing) {
      return abort(missing.getMessage());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulator", "opencl", "cuda"})
  void threadsPartWaysAfterTheLastBarrier(String backend) {
    String source =
        """
        def main (n: i64) =
          let xs = opaque (tabulate n (\\i -> i16.i64 (i * i)))
          in map (.1) (scan (\\(a, b) (c, d) -> (a * c, b * c + d)) (1, 0) (map (\\x -> (x | 1, x)) xs))
        """;
    try (Compiled cpu = compile(source, Request.MULTICORE);
        Compiled gpu = compile(source, backend, Settings.Vectors.ALWAYS)) {
      assertEquals(
          Programs.show(Programs.call(cpu, "main", Programs.number(7))),
          Programs.show(Programs.call(gpu, "main", Programs.number(7))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulator", "opencl", "cuda"})
  void hostAndKernelsSeeEachOthersStores(String backend) {
    String source =
        """
        def main (n: i64) =
          let xs = loop xs = iota n for i < n / 7 do xs with [i * 7] = xs[n - 1 - i] + xs[i]
          let ys = map (* 3) xs with [5] = -1
          in (loop sum = 0 for y in ys do sum * 31 + y, scatter ys [0, 9] [4, 2] with [n - 1] = 8)
        """;
    try (Compiled cpu = compile(source, Request.MULTICORE);
        Compiled gpu = compile(source, backend)) {
      assertEquals(
          Programs.show(Programs.call(cpu, "main", Programs.number(5000))),
          Programs.show(Programs.call(gpu, "main", Programs.number(5000))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulator", "opencl", "cuda"})
  void oneThreadsFailureIsItsOwn(String backend) {
    try (Compiled program =
        compile("def main (k: i64) = i64.sum (tabulate 50 (\\i -> [1, 2][i % 2 * k]))", backend)) {
      IntFunction<String> outcome =
          k -> {
            try {
              return Programs.show(Programs.call(program, "main", Programs.number(k))).getFirst();
            } catch (Failure.Check failure) {
              return failure.getMessage();
            }
          };
      IntFunction<String> expected =
          k -> k == 1 ? "75i64" : "index " + k + " is out of bounds for an array of size 2";
      int[] calls = IntStream.range(2, 66).map(k -> k % 2 == 0 ? 1 : k).toArray();
      assertEquals(
          Arrays.stream(calls).mapToObj(expected).toList(),
          Arrays.stream(calls).parallel().mapToObj(outcome).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulator", "opencl", "cuda"})
  void runningOutOfMemoryLeavesTheDeviceUsable(String backend) {
    try (Compiled program = compile("def main (n: i64) = (opaque (iota n))[n - 1]", backend)) {
      Failure failure =
          assertThrows(
              Failure.Exhausted.class,
              () -> Programs.call(program, "main", Programs.number(1L << 40)));
      assertTrue(failure.getMessage().startsWith("out of memory on "), failure.getMessage());
      assertEquals(
          List.of(Programs.number(9)), Programs.call(program, "main", Programs.number(10)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulator", "opencl", "cuda"})
  void buffersLongerThanTheStagingMemoryOutliveTheirProgram(String backend) {
    var bytes = new byte[(17 << 20) + 3];
    new Random(1).nextBytes(bytes);
    Buffer buffer;
    try (Compiled program = compile("def main = 1i32", backend)) {
      buffer = program.executable().allocate(bytes.length + 1L);
    }
    try (buffer) {
      buffer.write(1, MemorySegment.ofArray(bytes));
      var read = new byte[bytes.length];
      buffer.read(1, MemorySegment.ofArray(read));
      assertArrayEquals(bytes, read);
    }
    assertThrows(
        IllegalStateException.class, () -> buffer.read(0, MemorySegment.ofArray(new byte[1])));
  }

  @Test
  void arraysMayHaveMoreThanTwoToThe31Elements() {
    String source =
        """
        def main (n: i64) =
          let xs = opaque (map (+ 1) (opaque (tabulate n (\\i -> u8.i64 (i % 3)))))
          let sums = opaque (scan (+) 0 xs)
          in (i64.sum (map i64.u8 xs), i64.sum (tabulate n (\\i -> i64.bool (sums[i] == u8.i64 (i / 3 * 6 + [1, 3, 6][i % 3])))))
        """;
    long n = 2_400_000_000L;
    try (Compiled program = compile(source, "cuda")) {
      assertEquals(
          List.of(Programs.number(2 * n), Programs.number(n)),
          Programs.call(program, "main", Programs.number(n)));
    } catch (Failure.Exhausted small) {
      abort(small.getMessage());
    }
  }
}
