package dev.jera.ownership;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.If;
import dev.jera.core.Statement;
import dev.jera.optimise.Optimised;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnershipTest {
  private static void assertCopies(int expected, String source) {
    assertEquals(expected, Optimised.unoptimised(source).count(Copy.class), "as written");
    assertEquals(expected, Optimised.from(source).count(Copy.class), "optimised");
  }

  @Test
  void updatesThatTheTypesAllowNeedNoCopy() {
    assertCopies(0, "def main (xs: *[]i32) c = if c then xs with [0] = 1 else xs with [1] = xs[0]");
    assertCopies(0, "def main [n] (xs: *[n]i64) = loop xs for i < n do xs with [i] = i");
    assertCopies(0, "def main (xs: *[]i32) i j = xs with [i] = xs[j] with [j] = xs[i]");
    assertCopies(
        0,
        """
        def main [n] (a: *[n]i64) (b: *[n]i64) (is: [n]i64) =
          loop (a, b) for _ < n do (scatter b is a, a)
        """);
  }

  @Test
  void summariesFollowCallsAndRecursion() {
    assertCopies(
        0,
        """
        def fill [n] (xs: *[n]i64) (i: i64) : *[n]i64 =
          if i == n then xs else fill (xs with [i] = i) (i + 1)
        def main (xs: *[]i64) = fill xs 0
        """);
  }

  @Test
  void aCopyStaysOnlyIfTheOriginalIsNeededOrLent() {
    assertCopies(0, "def main (xs: []i32) = copy (map (+ 1) xs) with [0] = 1");
    assertCopies(1, "def main (xs: []i32) = copy xs with [0] = 1");
    assertCopies(1, "def main (xs: *[]i32) = (copy xs with [0] = 1, xs)");
  }

  @Test
  void anArrayThatStandsTwiceIsCopiedOnce() {
    assertCopies(1, "def main (xs: *[]i32) = unzip (zip xs xs with [0] = (1, 2))");
  }

  @Test
  void theHostGetsMemoryOfItsOwn() {
    assertCopies(1, "def main (xs: []i32) = xs");
    assertCopies(0, "def main (xs: *[]i32) = xs");
    assertCopies(1, "def main (xs: *[]i32) = (xs, xs)");
  }

  @Test
  void aLoopsResultIsCopiedOnlyIfTheLoopNeverRuns() {
    Optimised compiled = Optimised.from("def main (n: i32) (xs: []i32) = iterate n (map (+ 1)) xs");
    Statement last = compiled.program().definitions().getLast().body().statements().getLast();
    assertEquals(1, compiled.count(Copy.class));
    assertEquals(List.of(), ((If) last.expression()).then().statements());
  }

  @Test
  void optimisationPutsNoCopyIntoALoop() {
    Optimised compiled =
        Optimised.from(
            """
            def main [n] (xs: *[n]i64) =
              loop xs for i < n do
                let before = map (+ 1) xs
                let zeros = replicate n 0 with [i] = 1
                let xs[i] = 0
                in xs with [0] = i64.sum before + i64.sum zeros
            """);
    assertEquals(0, compiled.countRepeated(Copy.class));
  }
}
