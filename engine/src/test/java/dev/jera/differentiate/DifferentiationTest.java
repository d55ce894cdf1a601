package dev.jera.differentiate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.Backend;
import dev.jera.CompileException;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.util.Lists;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

final class DifferentiationTest {
  private static final Options OPTIONS = Options.defaults().backend(Backend.INTERPRETER);
  private static final int PROGRAMS = Integer.getInteger("jera.samples", 150);

  /** Three ways to the same number: the weighted change of the result along a direction. */
  private static final String SLOPES =
      """

      def dot xs ys = f64.sum (map2 (*) xs ys)

      entry slopes [n] (x: [n]f64) (direction: [n]f64) (weights: [n]f64) =
        let moved = map (\\h -> dot weights (f (map2 (\\p d -> p + h * d) x direction))) [-1e-6, 1e-6]
        in [dot weights (jvp f x direction), dot direction (vjp f x weights), (moved[1] - moved[0]) / 2e-6]
      """;

  @TestFactory
  List<DynamicTest> modesAgreeWithEachOtherAndWithFiniteDifferences() {
    return Lists.tabulate(
        PROGRAMS, seed -> DynamicTest.dynamicTest("seed " + seed, () -> check(seed)));
  }

  private static void check(int seed) {
    String function = new RandomFunction(seed).write(4);
    var random = new SplittableRandom(seed);
    Supplier<double[]> vector = () -> random.doubles(3 + seed % 3, -1, 1).toArray();
    try (Program program = Engine.load(function + SLOPES, OPTIONS)) {
      double[] slopes = program.call("slopes", vector.get(), vector.get(), vector.get());
      double scale = 1 + Math.abs(slopes[0]);
      assertTrue(Double.isFinite(scale), function);
      assertEquals(slopes[0], slopes[1], 1e-10 * scale, function);
      assertEquals(slopes[0], slopes[2], 1e-5 * scale, function);
    }
  }

  @Test
  void refusesAnAccumulatorThatMultiplies() {
    String source =
        """
        def main (xs: []f64) =
          let fill ys = intrinsics.hist_stream [1] (*) 1 (\\(bins: *intrinsics.acc ([1]f64)) y -> intrinsics.acc_write bins 0 y) ys
          in vjp (\\ys -> f64.sum (fill ys)) xs 1
        """;
    String message =
        assertThrows(CompileException.class, () -> Engine.load(source, OPTIONS)).getMessage();
    assertTrue(message.contains(":3:6") && message.contains("not addition"), message);
  }

  @Test
  void locatesWhatCannotBeDifferentiated() {
    String source =
        """
        def slope (x: f64) : f64 =
          if x < 1 then x else jvp slope (x - 1) 1
        def main = slope
        """;
    String message =
        assertThrows(CompileException.class, () -> Engine.load(source, OPTIONS)).getMessage();
    assertTrue(message.contains(":2:24") && message.contains("its own derivative"), message);
  }
}
