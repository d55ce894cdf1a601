package dev.jera.jit.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jera.Engine;
import dev.jera.JeraException;
import dev.jera.Options;
import dev.jera.Options.Vectors;
import dev.jera.Program;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is promised of whole kernels: the same bits, no boxing, and that they can be stopped. */
class VectorKernelTest {
  private static final String FLOATS =
      """
      def softmax (xs: []f32) =
        let top = f32.maximum xs
        let weights = map (\\x -> f32.exp (x - top)) xs
        in map (/ f32.sum weights) weights
      def dot [n] (xs: [n]f32) (ys: [n]f32) = f32.sum (map2 (*) xs ys)
      entry main (a: [][]f32) =
        let xs = flatten a
        let sums = [f32.sum xs, dot xs xs, f32.f64 (f64.sum (map (f64.f32 >-> f64.sin) xs))]
        let heavy = f32.sum (map (\\x -> let y = f32.sum (map (\\r -> f32.sum (map (+ x) r)) a) in y * y) xs)
        let (ordered, _) = reduce (\\(s, _) (t, y) -> (s + t, y)) (0, 0) (map (\\x -> (x * x, x)) xs)
        in [heavy, ordered] ++ sums ++ scan (+) 0 xs ++ flatten (map softmax a) ++ flatten (map (\\r -> map (dot r) a) a)
      """;

  private static final String LOOPS =
      """
      def escape (c: f32) = (loop (z, k) = (0, 0i64) while k < 20 && z < 4 do (z * z + c, k + 1)).1
      entry main (n: i64) = i64.sum (tabulate n (\\i -> escape (f32.i64 i / f32.i64 n)))
      entry picked (n: i64) =
        let xs = opaque (tabulate 1024 f64.i64)
        let pick i = let x = xs[i * i & 1023] in x > 9 && x < 900 && f64.i64 i != x && xs[i * 7 & 1023] > x
        in i64.bool (last (opaque (tabulate n pick)))
      entry forever (n: i64) =
        tabulate n (\\i -> loop x = f32.i64 i while x >= 0 do f32.abs (x - 1))
      """;

  private static final String PRODUCT =
      "entry main a b = map (\\r -> map (\\c -> r[0] - f32.sum (map2 (*) r c)) (transpose b)) a";

  @AfterEach
  void restoreMachine() {
    System.clearProperty(VectorKernel.BYTES_PROPERTY);
  }

  @Test
  void scalarAndVectorCodeGiveTheSameBits() {
    List<float[][]> inputs = List.of(random(3, 5), random(2, 33), random(17, 40), random(35, 77));
    List<float[]> expected = results(Vectors.NEVER, 1, inputs);
    for (int vectorBytes : new int[] {16, 32, 64}) {
      System.setProperty(VectorKernel.BYTES_PROPERTY, "" + vectorBytes);
      List<float[]> actual = results(Vectors.ALWAYS, vectorBytes / 8, inputs);
      for (int i = 0; i < inputs.size(); i++) {
        assertArrayEquals(expected.get(i), actual.get(i));
      }
    }
  }

  /** The first is deep, and the second's stride fills the cache. Both take several blocks. */
  @ParameterizedTest
  @CsvSource({"9, 4500, 270", "300, 140, 1024"})
  void cacheTilesKeepTheOrderOfASum(int rows, int depth, int columns) {
    float[][] a = random(rows, depth);
    float[][] b = random(depth, columns);
    try (Program scalar = load(PRODUCT, Vectors.NEVER, 2);
        Program tiled = load(PRODUCT, Vectors.ALWAYS, 1)) {
      assertArrayEquals(
          scalar.call(float[][].class, "main", a, b), tiled.call(float[][].class, "main", a, b));
    }
  }

  @Test
  void bitsDoNotDependOnEarlierCalls() {
    List<float[][]> inputs = List.of(random(2, 9), random(3, 20), random(5, 31), random(20, 32));
    assertArrayEquals(
        results(Vectors.NEVER, 1, inputs.reversed()).getFirst(),
        results(Vectors.NEVER, 1, inputs).getLast());
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "picked"})
  void compiledVectorCodeAllocatesNothing(String entry) {
    assumeTrue(Warmer.mayCompile());
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long size = 1 << 20;
    try (Program program = load(LOOPS, Vectors.ALWAYS, 1)) {
      long first = program.call(entry, size);
      long before = threads.getCurrentThreadAllocatedBytes();
      long second = program.call(entry, size);
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;
      assertEquals(first, second);
      // One boxed vector in each strip would take over a byte a point. Planning again takes less.
      assertTrue(allocated < size / 4, allocated + " bytes");
    }
  }

  @Test
  void anEndlessVectorLoopCanBeStopped() {
    Options options = Options.defaults().vectors(Vectors.ALWAYS).timeout(Duration.ofMillis(300));
    try (Program program = Engine.load(LOOPS, options)) {
      assertThrows(JeraException.class, () -> program.call("forever", 64L));
    }
  }

  private static List<float[]> results(Vectors vectors, int threads, List<float[][]> inputs) {
    try (Program program = load(FLOATS, vectors, threads)) {
      return inputs.stream()
          .map(input -> program.call(float[].class, "main", (Object) input))
          .toList();
    }
  }

  private static Program load(String source, Vectors vectors, int threads) {
    return Engine.load(source, Options.defaults().vectors(vectors).threads(threads));
  }

  private static float[][] random(int rows, int columns) {
    var random = new Random(columns);
    var matrix = new float[rows][columns];
    for (float[] row : matrix) {
      for (int column = 0; column < columns; column++) {
        row[column] = (float) random.nextGaussian();
      }
    }
    return matrix;
  }
}
