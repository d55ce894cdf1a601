package dev.jera.elaborate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.check.Checker;
import dev.jera.check.Importer;
import dev.jera.core.Atom;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Stage;
import dev.jera.core.Verifier;
import dev.jera.core.Walker;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Source;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The form of the output. What it computes is tested by the programs under {@code src/test}. */
final class ElaboratorTest {
  private static CoreProgram elaborate(String text, boolean allowUnsafe, Map<String, Long> tuning) {
    var typed = Checker.check(new Source("test", text), Importer.NONE, _ -> {});
    CoreProgram program = Elaborator.run(typed, allowUnsafe, tuning);
    Verifier.verify(program, Stage.ELABORATED);
    return program;
  }

  private static CoreProgram elaborate(String text) {
    return elaborate(text, false, Map.of());
  }

  private static <T extends Expression> List<T> all(Class<T> form, CoreProgram program) {
    List<T> found = new ArrayList<>();
    var walker =
        new Walker() {
          @Override
          public void expression(Expression expression) {
            if (form.isInstance(expression)) {
              found.add(form.cast(expression));
            }
            super.expression(expression);
          }
        };
    program.definitions().forEach(definition -> walker.body(definition.body()));
    return found;
  }

  private static List<Fault.Kind> checks(CoreProgram program) {
    return Lists.map(all(Expression.Check.class, program), check -> check.fault().kind());
  }

  @Test
  void growsWithTheProgramAndNotWithItsCallTree() {
    for (String level :
        List.of(
            "def f# g (x: i32) = f@ g (f@ g x)\n",
            "def f# g = \\(x: i32) -> f@ g (f@ g x)\n",
            "def f# g (x: i32) = let h y = f@ g y in h (h x)\n")) {
      var text = new StringBuilder("def f0 (g: i32 -> i32) x = g x\n");
      for (int depth = 1; depth <= 40; depth++) {
        text.append(level.replace("#", "" + depth).replace("@", "" + (depth - 1)));
      }
      CoreProgram program = elaborate(text + "def main x y = f40 (* y) x");
      assertTrue(all(Expression.class, program).size() < 200, level);
    }
  }

  @Test
  void leavesOutWhatNoEntryPointReaches() {
    CoreProgram program = elaborate("def unused = iota 5 def main (x: i32) = x");
    assertEquals(List.of("main", "entry.main"), Lists.map(program.definitions(), Definition::name));
  }

  @Test
  void computesAConstantOnceEvenBehindAFunction() {
    CoreProgram program =
        elaborate("def at = let t = iota 5 in \\i -> t[i] def main i j = at i + at j");
    assertEquals(1, all(Expression.Parallel.class, program).size());
    assertEquals(Definition.Kind.CONSTANT, program.definitions().getFirst().kind());
  }

  @Test
  void zipsForFreeAndFiltersInOnePass() {
    String zips = "def main [n] (xs: [n]i32) (ys: [n]f32) = unzip3 (zip3 xs ys xs)";
    assertEquals(List.of(), all(Expression.Parallel.class, elaborate(zips)));
    String filters = "def main (xs: []i32) = partition (> 0) xs";
    assertEquals(1, all(Expression.Parallel.class, elaborate(filters)).size());
  }

  @Test
  void dropsTheChecksThatGuardMemoryOnlyIfTheHostAllowsIt() {
    String text =
        "def at (xs: []i32) (i: i64) = xs[i] def main xs i = #[unsafe] assert (i > 1) (at xs i)";
    assertEquals(List.of(Fault.Kind.INDEX), checks(elaborate(text)));
    assertEquals(List.of(), checks(elaborate(text, true, Map.of())));
  }

  @Test
  void clearsScratchArraysUnlessTheHostAllowsOtherwise() {
    String text = "def main (xs: []i32) = #[scratch] copy xs";
    assertEquals(0, all(Expression.Blank.class, elaborate(text)).size());
    assertEquals(1, all(Expression.Blank.class, elaborate(text, true, Map.of())).size());
  }

  @Test
  void readsBeforeItWritesInASwap() {
    CoreProgram program =
        elaborate("def main (xs: *[2]i32) = xs with [0] = xs[1] with [1] = xs[0]");
    List<Class<?>> order =
        Lists.map(
            program.definitions().getFirst().body().statements(),
            statement -> statement.expression().getClass());
    assertEquals(
        List.of(
            Expression.Index.class,
            Expression.Index.class,
            Expression.Update.class,
            Expression.Update.class),
        order);
  }

  @Test
  void replacesTunedExpressions() {
    CoreProgram program =
        elaborate("def main () = (#[param(a)] 1i64, #[param(b)] 2i64)", false, Map.of("a", 7L));
    assertEquals(
        List.of(Atom.of(7), Atom.of(2)), program.definitions().getFirst().body().results());
  }
}
