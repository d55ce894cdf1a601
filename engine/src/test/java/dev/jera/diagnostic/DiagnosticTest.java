package dev.jera.diagnostic;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

final class DiagnosticTest {
  private static Diagnostic at(String text, String word) {
    int start = text.indexOf(word);
    var span = new Span(new Source("f.fut", text), start, start + word.length());
    return new Diagnostic(Diagnostic.Kind.TYPE, span, "wrong");
  }

  @Test
  void pointsAtThePlace() {
    assertEquals(
        "f.fut:2:4: error: wrong\n   a here b\n     ^^^^\nhint: mend it",
        at("first\r\n\ta here b\r\n", "here").hint("mend it").render());
  }

  @Test
  void showsPartOfALongLine() {
    assertEquals(
        "f.fut:1:501: error: wrong\n  ...%sX%s...\n%s^"
            .formatted("a".repeat(60), "b".repeat(59), " ".repeat(65)),
        at("a".repeat(500) + "X" + "b".repeat(500), "X").render());
  }
}
