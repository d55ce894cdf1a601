package dev.jera.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.core.ValueType;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.scalar.Primitive;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class CheckerTest {
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final List<String> read = new ArrayList<>();

  private TypedProgram check(String text, Map<String, String> files) {
    Importer importer =
        path -> {
          read.add(path);
          if (!files.containsKey(path)) {
            throw new NoSuchFileException(path);
          }
          return new Source(path, files.get(path));
        };
    return Checker.check(new Source("main.fut", text), importer, warnings::add);
  }

  private TypedProgram check(String text) {
    return check(text, Map.of());
  }

  private String typeOfMain(String text) {
    return TypePrinter.print(check(text).definitions().getLast().type());
  }

  private String refusal(String text) {
    return assertThrows(Rejection.class, () -> check(text)).getMessage();
  }

  private static String lines(int count, IntFunction<String> line) {
    return String.join("\n", Lists.tabulate(count, line)) + "\n";
  }

  @Test
  void infersSizesAndFreshness() {
    assertEquals("(n: i64) -> *[n + 1]i64", typeOfMain("def main n = let m = n + 1 in iota m"));
    assertEquals(
        "[n][m]f32 -> [n * m]f32", typeOfMain("def main [n] [m] (a: [n][m]f32) = flatten a"));
    assertEquals(
        "[n]u8 -> (i: i64) -> ([n - i]u8, *[n]u8)",
        typeOfMain("def main [n] (a: [n]u8) i = (a[i:], copy a)"));
    assertEquals(
        "bool -> ?[k$].*[k$][2]i32",
        typeOfMain("def main b = if b then [[1, 2]] else [[1, 2], [3, 4]]")
            .replaceAll("\\$\\d+", "\\$"));
  }

  @Test
  void namesBothPlacesOfAConsumptionError() {
    assertEquals(
        """
        main.fut:3:12: error: `old`, which may share memory with `xs`, is used after it is consumed
            in (new, old)
                     ^^^
        main.fut:2:26: note: `xs` is consumed here
            let old = xs let new = xs with [0] = 1
                                   ^^
        hint: consume a `copy` of it, or move this use before that\
        """,
        refusal(
            "def main (xs: *[]i32) =\n  let old = xs let new = xs with [0] = 1\n  in (new, old)"));
  }

  @Test
  void saysWhereAnUnknownSizeComesFrom() {
    String message =
        refusal("def main [n] (xs: [n]i32) =\n  let ys = filter (> 0) xs\n  in zip xs ys");
    assertTrue(message.startsWith("main.fut:3:13: error: argument 2 of `zip`"), message);
    assertTrue(
        message.contains("main.fut:2:12: note: `k$1` is a size that this call of `filter` decides"),
        message);
    assertTrue(message.contains("with a coercion"), message);
  }

  @Test
  void tellsApartSizesOfOneName() {
    String message =
        refusal("def main (n: i64) =\n  let xs = iota n\n  let n = n + 1\n  in zip xs (iota n)");
    assertTrue(message.contains("main.fut:1:11: note: one `n` is bound here"), message);
    assertTrue(message.contains("main.fut:3:7: note: and the other here"), message);
  }

  @Test
  void suggestsANearName() {
    assertTrue(refusal("def main = f32.sqr 2").endsWith("did you mean `sqrt`?"));
  }

  @Test
  void warnsOfUnusedNamesAndDefaultedTypes() {
    check("def double x = x + x\ndef main (a: i32) (b: i32) (_c: i32) = double a");
    assertEquals(
        List.of("the type of this is ambiguous, so it is taken to be `i32`", "unused variable `b`"),
        Lists.map(warnings, Diagnostic::message));
  }

  @Test
  void warnsOnceThoughItTriesTwice() {
    check(
        "def main (rows: [][]i32) (spare: i32) = map (\\r"
            + " -> length (loop r for _ < 2 do r ++ r)) rows");
    assertEquals(List.of("unused variable `spare`"), Lists.map(warnings, Diagnostic::message));
  }

  @Test
  void readsEachImportOnceRelativeToItsImporter() {
    TypedProgram program =
        check(
            "import \"lib/a/first\" import \"./lib/b/second\" import \"/prelude/array\" def main ="
                + " one + two",
            Map.of(
                "lib/a/first.fut",
                "import \"../b/second\" def one = let unused = 0 in two - 1",
                "lib/b/second.fut",
                "entry two = 2i32"));
    assertEquals(List.of("lib/a/first.fut", "lib/b/second.fut"), read);
    assertEquals(List.of("main"), Lists.map(program.entries(), TypedProgram.Entry::name));
    assertEquals(List.of(), warnings);
  }

  @Test
  void refusesACycleOfImports() {
    Rejection cycle =
        assertThrows(
            Rejection.class, () -> check("import \"a\"", Map.of("a.fut", "import \"main\"")));
    assertEquals(
        "the imports form a cycle: main.fut -> a.fut -> main.fut", cycle.diagnostic().message());
  }

  @Test
  void keepsOnlyWhatEntryPointsReach() {
    TypedProgram program =
        check(
            """
            module f (P: { val x : i32 }) = { def y = P.x + 1 def spare = 0i32 }
            module a = f { def x = 1i32 }
            module b = f { def x = 2i32 }
            def main = (b.y, a.y)
            """);
    assertEquals(
        List.of("x", "y", "x", "y", "main"),
        Lists.map(program.definitions(), definition -> definition.symbol().name()));
  }

  @Test
  void namesAnAbstractTypeAlikeHoweverItIsSpelt() {
    List<TypedProgram.Entry> entries =
        check(
                """
                module m : { type t val it : t } = { type t = [2]f32 def it = [1f32, 2] }
                type alias = m.t
                entry inferred = m.it
                entry spelt : alias = m.it
                """)
            .entries();
    var hidden =
        new ValueType.Named(
            "m.t", true, new ValueType.Array("2", new ValueType.Scalar(Primitive.F32)));
    assertEquals(
        List.of(hidden, new ValueType.Named("alias", false, hidden)),
        Lists.map(entries, TypedProgram.Entry::result));
  }

  @Test
  void checksLongChainsWithoutDeepRecursion() {
    String sizes =
        "def main (n0: i64) =\n"
            + lines(5000, i -> "let n" + (i + 1) + " = n" + i + " + n" + i)
            + "in iota n5000";
    assertTrue(typeOfMain(sizes).startsWith("i64 -> ?["));
    String branches =
        "def main [n] (x: [n]i32) =\n"
            + lines(5000, _ -> "let x = if x[0] > 0 then x else rotate 1 x")
            + "in x";
    assertEquals("[n]i32 -> [n]i32", typeOfMain(branches));
    String functions =
        "def f0 (x: i32) = x\n"
            + lines(2000, i -> "def f" + (i + 1) + " x = f" + i + " x")
            + "def main = f2000";
    assertEquals(2002, check(functions).definitions().size());
  }

  @Test
  void sharesThePreludeBetweenThreads() {
    List<String> types = List.of("f32", "i64", "u8", "f64");
    IntFunction<String> summary =
        i ->
            Checker.summary(
                Checker.check(
                    new Source(
                        "main.fut",
                        "def main xs = T.maximum (scan (+) 0 xs)"
                            .replace("T", types.get(i % types.size()))),
                    Importer.NONE,
                    _ -> {}));
    assertEquals(
        Lists.tabulate(64, summary), IntStream.range(0, 64).parallel().mapToObj(summary).toList());
  }
}
