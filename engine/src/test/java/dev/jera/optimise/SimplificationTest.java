package dev.jera.optimise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Sink;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimplificationTest {
  @Test
  void indicesThatCannotFailAreNotChecked() {
    for (String element :
        List.of(
            "xs[i]",
            "xs[n - 1 - i]",
            "xs[(i * 7 - 3) % n]",
            "xs[i64.max 0 (i - 1)] + xs[i64.min (n - 1) (i + 1)]",
            "if i == 0 || i == n - 1 then 0 else xs[i - 1] + xs[i + 1]",
            "loop s = 0 for j < i do s + xs[j] * xs[i - j]")) {
      Optimised compiled =
          Optimised.from("def main [n] (xs: [n]i32) = tabulate n (\\i -> " + element + ")");
      assertEquals(0, compiled.count(Check.class), element);
    }
  }

  @Test
  void indicesThatCanFailAreChecked() {
    for (String element :
        List.of("xs[i + 1]", "xs[i - 1]", "xs[n - i]", "xs[(i - 1) %% n]", "xs[2 * i]")) {
      Optimised compiled =
          Optimised.from("def main [n] (xs: [n]i32) = tabulate n (\\i -> " + element + ")");
      assertEquals(1, compiled.count(Check.class), element);
    }
  }

  @Test
  void floatComparisonsGoOnlyWhereBoundsSettleThem() {
    String program =
        "def main (k: u32) (xs: []i32) = let x = (f32.u32 (k >> 8) + 0.5) / 16777216 in if %s then xs[0] else 0";
    for (String never : List.of("x == 0", "x > 1", "f32.sqrt (x * 4) < -1", "1 / x == f32.inf")) {
      assertEquals(0, Optimised.from(program.formatted(never)).count(Check.class), never);
    }
    for (String possible :
        List.of(
            "x == 1", "f32.abs (x - 0.5) < 0.01", "1 / (x - 0.5) > 9", "f32.sqrt (x - 2) != 7")) {
      assertEquals(1, Optimised.from(program.formatted(possible)).count(Check.class), possible);
    }
  }

  @Test
  void aCheckThatDoesNotVaryLeavesItsLoop() {
    Optimised compiled = Optimised.from("def main (d: i32) (xss: [][]i32) = map (map (/ d)) xss");
    assertEquals(1, compiled.count(Check.class));
    assertEquals(0, compiled.countRepeated(Check.class));
  }

  @Test
  void aLoopThatOnlyKeepsTalliesBecomesAReduction() {
    String program = "def main (xs: []i32) = loop (a, b) = (1, 2) for x in xs do %s";
    for (String turn :
        List.of(
            "(a - x, i32.max x b)",
            "if x > 0 then (a * x, b) else (a, b ^ (7 / x))",
            "(loop a for j < x do a + j, b | x)")) {
      assertEquals("R", Optimised.from(program.formatted(turn)).sinks().substring(0, 1), turn);
    }
    for (String turn :
        List.of(
            "(x - a, b + x)",
            "(a + a, b + x)",
            "(a * 3 + x, b + x)",
            "(a + b, b + x)",
            "(b + x, a + x)",
            "(if x > 0 then a + x else 0, b + x)",
            "(if a > 9 then a else a + x, b + x)",
            "(loop c = a for j < a do c + j, b + x)",
            "(a + xs[a], b + x)")) {
      assertEquals("", Optimised.from(program.formatted(turn)).sinks(), turn);
    }
  }

  @Test
  void anInvariantReductionLeavesItsLoop() {
    Optimised compiled = Optimised.from("def main (xs: []f32) = map (\\x -> x / f32.sum xs) xs");
    assertEquals(0, compiled.countRepeated(Parallel.class));
  }

  @Test
  void onlyExactFloatRulesApply() {
    assertEquals(0, Optimised.from("def main (x: f32) = x / 8").count(Operator.DIVIDE));
    assertEquals(1, Optimised.from("def main (x: f32) = x / 10").count(Operator.DIVIDE));
    assertEquals(1, Optimised.from("def main (x: f32) = x + 0").count(Operator.ADD));
    assertEquals(1, Optimised.from("def main (x: f32) = x * 0").count(Operator.MULTIPLY));
  }

  @Test
  void shortArraysBecomeScalars() {
    Optimised compiled =
        Optimised.from(
            """
            def main (n: i32) (x: f32) =
              f32.sum (loop v = [x, 1, 2] for _ < n do map2 (*) v (rotate 1 v) with [0] = x)
            """);
    assertEquals(0, compiled.count(ArrayOf.class) + compiled.count(Parallel.class));
  }

  @Test
  void idleLoopParametersGo() {
    Optimised compiled =
        Optimised.from(
            """
            def main (n: i32) (k: i32) =
              (loop (sum, same, unused) = (0, k, 1) for i < n do (same - sum, same, unused * i)).0
            """);
    assertEquals(1, compiled.first(Loop.class).parameters().size());
  }

  @Test
  void aLoopEndsOnceItHasComeToRest() {
    String source =
        "def main (n: i64) (x: i64) = loop x for i < n do if %s then x else (x * 3 + i) / n";
    assertInstanceOf(
        Loop.While.class, Optimised.from(source.formatted("x < 10")).first(Loop.class).form());
    assertInstanceOf(
        Loop.For.class, Optimised.from(source.formatted("x < i")).first(Loop.class).form());
  }

  @Test
  void combinersAreSplitTrimmedAndMarked() {
    Optimised compiled =
        Optimised.from(
            """
            def join (a: f32, b: f32, c: f32) (x, y, z) = (a + x, f32.max y b, c * z)
            def main (xs: []f32) = let (a, b, _) = reduce join (0, 0, 1) (zip3 xs xs xs) in (a, b)
            """);
    assertEquals("RR", compiled.sinks());
    for (Sink sink : compiled.first(Parallel.class).sinks()) {
      assertTrue(((Sink.Reduce) sink).combiner().commutative());
    }
  }

  @Test
  void anOperatorThatPrefersOneSideIsNotMarked() {
    Optimised compiled =
        Optimised.from("def main (xs: []i32) = reduce (\\a b -> if b == 0 then a else b) 0 xs");
    assertFalse(
        ((Sink.Reduce) compiled.first(Parallel.class).sinks().getFirst()).combiner().commutative());
  }

  @Test
  void cheapBranchesBecomeSelections() {
    assertEquals(
        0,
        Optimised.from("def main (x: i32) = if x > 1 && x < 9 then x + 1 else x * 3")
            .count(If.class));
    assertEquals(
        1, Optimised.from("def main (x: i32) y = if x != 0 then y / x else 0").count(If.class));
  }

  @Test
  void workThatOneArmNeedsMovesIntoIt() {
    Optimised compiled =
        Optimised.from(
            "def main (c: bool) (xs: []f32) = let s = f32.sum xs in if c then s * xs[0] else 0");
    assertTrue(
        Statements.contain(
            compiled.first(If.class).then().statements(), Parallel.class::isInstance));
  }

  @Test
  void inliningStopsBeforeItExplodes() {
    var source = new StringBuilder("def f0 (x: f32) = f32.sin x\n");
    for (int k = 1; k <= 40; k++) {
      source.append("def f%d (x: f32) = f%d (f%d x + 1)\n".formatted(k, k - 1, k - 1));
    }
    Optimised compiled = Optimised.from(source + "def main (x: f32) = f40 x");
    assertTrue(compiled.count(Operation.class) < 2000);
    assertTrue(compiled.count(Call.class) > 0);
  }

  @Test
  void kernelsKeepNoCallsButForbiddenOnes() {
    String main = "def f (x: f32) = x * x\ndef main (xs: []f32) = map (\\x -> f (f x)) xs";
    assertEquals(0, Optimised.from(main).count(Call.class));
    assertEquals(2, Optimised.from("#[noinline]\n" + main).count(Call.class));
  }
}
