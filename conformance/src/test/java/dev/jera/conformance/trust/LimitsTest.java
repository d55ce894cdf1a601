package dev.jera.conformance.trust;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.CompileException;
import dev.jera.Engine;
import dev.jera.Program;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Large programs run, and those that would never finish compiling are refused. */
@Timeout(120)
class LimitsTest {
  private static final String MAIN = "def main (x: i64) =\n";

  @Test
  void aLongLiteral() {
    assertRuns(21, MAIN + "[" + each(100_000, i -> i * 7 + "i64", ", ") + "][x]");
  }

  @Test
  void aKernelOfManyMethods() {
    long expected = 0;
    for (long start = 0; start < 3; start++) {
      long x = start;
      for (int i = 0; i < 5000; i++) {
        x = (x * 5 + i) ^ (x >> 3);
      }
      expected += x;
    }
    String lets = each(5000, i -> "let x = (x * 5 + " + i + ") ^ (x >> 3)", "\n");
    assertRuns(expected, MAIN + "i64.sum (tabulate x (\\x -> " + lets + " in x))");
  }

  @Test
  void manyFunctions() {
    String chain = each(2000, i -> "def f%s (x: i64) = f%s x + 1\n".formatted(i + 1, i), "");
    assertRuns(2003, "def f0 (x: i64) = x\n" + chain + MAIN + "f2000 x");
  }

  @Test
  void aWideRecord() {
    assertRuns(
        3 + 3 * 299,
        "type r = {%s}\ndef add (a: r) (b: r) = {%s}\n%s(reduce add {%s} (tabulate x (\\i -> {%s}))).f299"
            .formatted(
                each(300, i -> "f" + i + ": i64", ", "),
                each(300, i -> "f%s = a.f%1$s + b.f%1$s".formatted(i), ", "),
                MAIN,
                each(300, i -> "f" + i + " = 0", ", "),
                each(300, i -> "f%s = i + %1$s".formatted(i), ", ")));
  }

  @Test
  void inliningThatIsAskedForStopsInTime() {
    String chain =
        each(60, i -> "#[inline] def f%s (x: i64) = f%s (f%2$s x)\n".formatted(i + 1, i), "");
    assertRuns(3, "def f0 (x: i64) = x * x + 1\n" + chain + MAIN + "if x < 0 then f60 x else x");
  }

  @Test
  void typesThatDouble() {
    assertRefused("10000 parts", MAIN + "let x = (x, x)\n".repeat(40) + "in 0");
    assertRefused(
        "10000 parts",
        "type t0 = i64\n" + each(40, i -> "type t%s = (t%s, t%2$s)\n".formatted(i + 1, i), ""));
    assertRefused(
        "10000 parts",
        "def f0 x = (x, x)\n"
            + each(8, i -> "def f%s x = f%s (f%2$s x)\n".formatted(i + 1, i), ""));
  }

  @Test
  void modulesThatDouble() {
    assertRefused(
        "expand to more than",
        "module type T = { val f: i64 }\nmodule M0 (X: T) = { def f = X.f }\n"
            + each(40, i -> "module M%s (X: T) = M%s (M%2$s X)\n".formatted(i + 1, i), ""));
  }

  @Test
  void functionValuesThatDouble() {
    String chain =
        each(
            40, i -> "def f%s (k: i64) = let g = f%s k in g >-> f%2$s k\n".formatted(i + 1, i), "");
    assertRefused("unfolding", "def f0 (k: i64) = (* k)\n" + chain + MAIN + "f40 x x");
  }

  @Test
  void nestingAndLength() {
    assertRefused("nested at most", MAIN + "x + ".repeat(60_000) + "x");
    assertRefused("characters", " ".repeat(1 << 24) + MAIN + "x");
  }

  private static String each(int count, IntFunction<String> part, String between) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(between));
  }

  private static void assertRuns(long expected, String source) {
    try (Program program = Engine.load(source)) {
      assertEquals(expected, program.<Long>call("main", 3L));
    }
  }

  private static void assertRefused(String reason, String source) {
    String message = assertThrows(CompileException.class, () -> Engine.load(source)).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
