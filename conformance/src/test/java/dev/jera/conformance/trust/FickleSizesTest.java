package dev.jera.conformance.trust;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.CheckException;
import dev.jera.Engine;
import dev.jera.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Subtraction is not associative, so {@code f v} differs between the host and a thread. */
class FickleSizesTest {
  private static String source(String rows) {
    return """
      def f (v: []i64) = 1 + (reduce (-) 0 v & 0xffff)
      #[noinline]
      def g (v: []i64) (xs: [f v]i64) (i: i64) =
        let ys = map (+ i) (iota (f v)) in i64.sum (flatten (opaque (%s)))
      def main (n: i64) =
        let v = map (\\x -> x * x %% 1009) (iota n)
        let xs = opaque (iota (f v))
        in i64.sum (map (\\i -> i64.sgn (g v xs i + 1)) (iota 40))
      """
        .formatted(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[map2 (+) xs ys]",
        "[xs, ys]",
        "[ys] ++ [xs]",
        "[ys, ys] with [0] = xs",
        "scatter [ys] [0] [xs]",
        "[reduce (\\a _ -> a) ys [xs]]",
        "[loop a = ys for _ < i do xs]",
        "tabulate 2 (\\j -> if j == i then xs else ys)"
      })
  void arraysThatDisagreeAreNeverMixed(String rows) {
    try (Program program = Engine.load(source(rows))) {
      assertEquals(40, program.<Long>call("main", 0L));
      var failed = assertThrows(CheckException.class, () -> program.call("main", 300_000L));
      assertTrue(failed.getMessage().contains("a size came out as"), failed.getMessage());
    }
  }
}
