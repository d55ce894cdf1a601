package dev.jera.optimise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.Parallel;
import org.junit.jupiter.api.Test;

/** Sinks are written C for collect, R for reduce and S for scatter, a word for each construct. */
class FusionTest {
  private static void assertSinks(String expected, String source) {
    assertEquals(expected, Optimised.from(source).sinks());
  }

  @Test
  void mapsFuseIntoEveryKindOfConsumer() {
    assertSinks("C", "def main (xs: []f32) = map (+ 1) (map f32.exp xs)");
    assertSinks("R", "def main (xs: []f32) = f32.sum (map f32.exp xs)");
    assertSinks("C", "def main (xs: []f32) = map f32.log (scan (+) 0 (map f32.exp xs))");
    assertSinks(
        "S", "def main (to: *[]i64) (xs: []i64) = scatter to (map (* 2) xs) (map (+ 1) xs)");
    assertSinks("C S", "def main (xs: []i64) = hist (+) 0 99 (map (% 99) xs) (map (+ 1) xs)");
  }

  @Test
  void aProducerThatIsStillNeededBecomesAnExtraSink() {
    assertSinks("CR", "def main (xs: []f32) = let ys = map f32.exp xs in (ys, f32.sum ys)");
  }

  @Test
  void readersOfOneArrayShareAPass() {
    assertSinks("RR", "def main (xs: []f32) = (f32.sum xs, f32.maximum xs)");
    assertSinks("R", "def main (xs: []f32) = f32.sum xs * f32.sum xs");
  }

  @Test
  void aConsumerOfAReductionWaitsForIt() {
    assertSinks("CR C", "def main (xs: []f32) = let ys = map f32.exp xs in map (/ f32.sum ys) ys");
  }

  @Test
  void aScanJoinsItsConsumerThoughThatWaitsForAReduction() {
    assertSinks(
        "CR S",
        """
        def main (to: *[]f32) (xs: []f32) =
          let marks = map (\\x -> i64.bool (f32.exp x < 2)) xs
          let total = i64.sum marks
          in scatter to (map (+ total) (scan (+) 0 marks)) xs
        """);
  }

  @Test
  void aFewElementsAreComputedWithoutTheirArray() {
    assertSinks(
        "C",
        """
        def main (xs: []f32) (is: []i64) =
          map (\\i -> let ys = map (\\x -> f32.exp (x * xs[i])) xs in ys[i] + ys[i / 2]) is
        """);
  }

  @Test
  void aScanOfAScanTakesTwoPasses() {
    assertSinks("C C", "def main (xs: []i32) = scan (+) 0 (scan (+) 0 xs)");
  }

  @Test
  void nestsFuseAtEveryLevel() {
    assertSinks("C R", "def main (xss: [][]f32) = map f32.sum (map (map f32.exp) xss)");
  }

  @Test
  void fusionReachesThroughViews() {
    assertSinks("R", "def main (xs: []f32) = f32.sum (reverse (map f32.exp xs))");
    assertSinks("R", "def main (xs: []f32) = f32.sum (map f32.exp xs)[1::2]");
    assertSinks("R", "def main (xs: []f32) = f32.sum (rotate 1 (map f32.exp xs))");
    assertSinks("C R", "def main (xss: [][]f32) = map f32.sum (transpose (map (map f32.exp) xss))");
    assertSinks("R R", "def main (xss: [][]f32) = f32.sum (flatten (map (map f32.exp) xss))");
    assertSinks("C R", "def main n m (xs: [n * m]f32) = map f32.sum (unflatten (map f32.exp xs))");
  }

  @Test
  void aMapFusesIntoALoopWithinAThread() {
    assertSinks("C", "def main (xss: [][]f32) = map (\\xs -> foldl (-) 0 (map f32.exp xs)) xss");
  }

  @Test
  void dearWorkIsNotRepeated() {
    assertSinks(
        "C C R",
        """
        def main (xs: []f32) =
          let ys = map f32.exp xs in map (\\x -> f32.sum (map (* x) ys)) xs
        """);
    assertSinks(
        "C C",
        """
        def main [n] (xs: [n]f32) =
          let ys = map f32.exp xs in tabulate (n - 1) (\\i -> ys[i] + ys[i + 1])
        """);
  }

  @Test
  void theTotalOfAScanDoesNotKeepItFromItsScatter() {
    assertSinks(
        "R S",
        """
        def main [n] (to: *[n]i64) (xs: [n]i64) =
          let seen = scan (+) 0 (map (& 1) xs)
          in scatter to (map (\\s -> last seen - s) seen) xs
        """);
  }

  @Test
  void aScatterOfJoinedArraysJoinsNothing() {
    Optimised compiled =
        Optimised.from(
            """
            def main [n] (to: *[]f32) (is: [n]i64) (xs: [n]f32) =
              scatter to (is ++ map (+ n) is) (map f32.sin xs ++ map f32.cos xs)
            """);
    assertEquals(0, compiled.count(Concatenate.class));
    assertEquals(1, compiled.count(Parallel.class));
  }

  @Test
  void fusionNeverForcesACopyOfADestination() {
    Optimised compiled =
        Optimised.from(
            """
            def main [n] (xs: *[n]f32) (is: [n]i64) =
              loop xs for _ < n do scatter xs is (map (+ 1) xs)
            """);
    assertEquals("C S", compiled.sinks());
    assertEquals(0, compiled.count(Copy.class));
  }
}
