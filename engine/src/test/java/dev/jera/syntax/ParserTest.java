package dev.jera.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.scalar.Primitive;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ParserTest {
  private static List<Declaration> parse(String text) {
    return Parser.parse(new Source("test", text));
  }

  private static Expression body(String text) {
    return ((Declaration.Value) parse("def f = " + text).getFirst()).definition().body();
  }

  /** The text of a tree with its spans taken out. */
  private static String shape(Object tree) {
    return tree.toString().replaceAll("span=test:\\d+:\\d+", "");
  }

  private static void assertGroups(String plain, String grouped) {
    assertEquals(shape(body(grouped)), shape(body(plain)));
  }

  private static void assertRefused(String text, String expected) {
    Diagnostic error = assertThrows(Rejection.class, () -> parse(text)).diagnostic();
    assertEquals(
        expected, error.span().line() + ":" + error.span().column() + " " + error.message());
  }

  @Test
  void groupsByPrecedence() {
    assertGroups(
        "a || b && c == d & e << f + g * h ** i",
        "a || (b && (c == (d & (e << (f + (g * (h ** i)))))))");
    assertGroups("a - b - c", "(a - b) - c");
    assertGroups("f <| g <| x |> h", "(f <| (g <| x)) |> h");
    assertGroups("a >>= b M.*^ c", "a >>= (b M.*^ c)");
    assertGroups("-f x ** 2", "(-(f x)) ** 2");
    assertGroups("a + 1..<b `min` c : t", "((a + 1)..<(b `min` c)) : t");
    assertGroups("a with [0] = x + 1 with b.c = y", "(a with [0] = (x + 1)) with b.c = y");
    assertGroups("a + if b then c else d + e", "a + (if b then c else (d + e))");
    assertGroups("f x \\y -> y + 1", "f x (\\y -> (y + 1))");
    assertGroups("f x.0.1[2]", "f (((x.0).1)[2])");
  }

  @Test
  void tellsAnIndexFromAnArgumentByTheSpace() {
    assertInstanceOf(Expression.Index.class, body("f[1]"));
    assertInstanceOf(Expression.Apply.class, body("f [1]"));
  }

  @Test
  void roundsSinglePrecisionLiteralsOnce() {
    var constant = (Expression.Constant) body("1.00000005960464478f32");
    assertEquals(
        new Literal.Fractional((double) Math.nextUp(1f), Primitive.F32), constant.literal());
  }

  @Test
  void readsFilesAsEditorsSaveThem() {
    String clean =
        "-- | One.\n-- Two.\n\n-- Not this.\n#[inline]\ndef f (x: i32,) =\n  [x,] -- done";
    String saved = (char) 0xFEFF + clean.replace("\n", "\r\n").replace("  ", "\t");
    assertEquals(shape(parse(clean + "\n")), shape(parse(saved)));
    assertEquals(shape(parse(clean)), shape(parse(clean.replace('\n', '\r'))));
    assertRefused("-- One.\rdef f = )", "2:9 expected an expression, but found `)`");
    assertEquals("One.\nTwo.", ((Declaration.Value) parse(saved).getFirst()).documentation());
  }

  @Test
  void keepsLongProgramsShallow() {
    var lets = (Expression.Let) body("let x = 1 in let y = x\n".repeat(10_000) + "in y");
    assertEquals(20_000, lets.bindings().size());
    assertEquals(
        100_000, ((Expression.Array) body("[" + "-1,".repeat(100_000) + "]")).elements().size());
  }

  @Test
  void saysWhatWasExpected() {
    assertRefused(
        "def f x =\n  let y = x\ndef g = 1", "3:1 expected `in` or another `let`, but found `def`");
    assertRefused("def f = (1, 2", "1:14 expected `,` or `)`, but found the end of the file");
    assertRefused("def f = if a then b\n", "1:20 expected `else`, but found the end of the file");
    assertRefused("def f = \"ab\nc\"", "1:9 expected `\"` to end this string on the same line");
    assertRefused("def f = 1.5i32", "1:9 this number cannot have the type i32");
    assertRefused(
        "def f = a ≤ b", "1:11 no token begins with the character U+2264 (LESS-THAN OR EQUAL TO)");
    assertRefused("type t = #a | b", "1:15 expected a constructor, such as `#none`, but found `b`");
  }

  @Test
  void refusesNestingBeyondTheStack() {
    Rejection rejection = assertThrows(Rejection.class, () -> body("(".repeat(300_000)));
    assertEquals(Diagnostic.Kind.LIMIT, rejection.diagnostic().kind());
  }
}
