package dev.jera.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Settings;
import dev.jera.runtime.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a kernel assumes about its arguments never shows in its results. */
class SpecialisationTest {
  private static final String DIVISIONS =
      """
      def all (x: i64) (d: i64) =
        let (y, e) = (i32.i64 x, i32.max 1 (i32.i64 d))
        in [x / d, x % d, x // d, x %% d, i64.i32 (y / e), i64.i32 (y % e), i64.i32 (y // e), i64.i32 (y %% e),
            i64.u32 (u32.i32 y / u32.i32 e), i64.u32 (u32.i32 y % u32.i32 e), i64.u64 (u64.i64 x % u64.i64 d)]
      def main (start: i64) (step: i64) (d: i64) = #[sequential_inner] tabulate 64 (\\i -> all (start + step * i) d)
      """;

  private static final long[] EDGES = {
    0,
    1,
    2,
    3,
    7,
    12,
    64,
    641,
    1 << 16,
    Integer.MAX_VALUE,
    1L << 31,
    1L << 32,
    Long.MAX_VALUE / 2,
    Long.MAX_VALUE
  };

  @Test
  void divisionByKnownNumbersIsExact() {
    var random = new Random(1);
    LongSupplier number =
        () ->
            (EDGES[random.nextInt(EDGES.length)] - random.nextInt(2))
                * (random.nextInt(3) == 0 ? -1 : 1);
    try (Compiled cpu = Programs.compile(DIVISIONS, Request.MULTICORE, Settings.Vectors.NEVER)) {
      for (int trial = 0; trial < 120; trial++) {
        long divisor = number.getAsLong();
        Value[] arguments = {
          Programs.number(number.getAsLong() - random.nextInt(64)),
          Programs.number(number.getAsLong()),
          Programs.number(divisor == 0 ? 5 : divisor)
        };
        try (Compiled gpu = Programs.compile(DIVISIONS, "simulator", Settings.Vectors.ALWAYS)) {
          assertEquals(
              Programs.show(Programs.call(cpu, "main", arguments)),
              Programs.show(Programs.call(gpu, "main", arguments)),
              Arrays.toString(arguments));
        }
      }
    }
  }

  @Test
  void aKernelMayTakeAnyNumberOfScalars() {
    String terms =
        IntStream.range(0, 600)
            .mapToObj(k -> "(i ^ seed * " + (k + 2) + ")")
            .collect(Collectors.joining(" + "));
    try (Compiled program =
        Programs.compile(
            "def main (seed: i64) = i64.sum (tabulate (seed + 1) (\\i -> " + terms + "))",
            "simulator",
            Settings.Vectors.NEVER)) {
      long expected =
          LongStream.range(0, 4).flatMap(i -> LongStream.range(2, 602).map(k -> i ^ (3 * k))).sum();
      assertEquals(
          List.of(Programs.number(expected)), Programs.call(program, "main", Programs.number(3)));
    }
  }

  @Test
  void aKernelOutgrowsItsAssumptions() {
    String source = "def main (n: i64) (k: i64) = i64.sum (tabulate n (\\i -> (i * k) / 3))";
    try (Compiled program = Programs.compile(source, "simulator", Settings.Vectors.ALWAYS)) {
      long[][] calls = {
        {5, 1}, {5, 1}, {5, 2}, {3000, 2}, {3000, 1 << 21}, {7, 1L << 40}, {9, -4}, {0, 0}, {5, 1}
      };
      for (long[] call : calls) {
        long expected = LongStream.range(0, call[0]).map(i -> Math.floorDiv(i * call[1], 3)).sum();
        assertEquals(
            List.of(Programs.number(expected)),
            Programs.call(program, "main", Programs.number(call[0]), Programs.number(call[1])));
      }
    }
  }
}
