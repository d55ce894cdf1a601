package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import java.util.HashMap;
import java.util.Map;

/** The names that one construct binds together, which must differ. */
final class Names {
  private final Map<String, Span> seen = new HashMap<>();
  private final String sort;

  Names(String sort) {
    this.sort = sort;
  }

  void add(String name, Span span) {
    Span earlier = seen.putIfAbsent(name, span);
    if (earlier != null) {
      throw new Rejection(
          new Diagnostic(Kind.NAME, span, "duplicate " + sort + " `" + name + "`")
              .note(earlier, "the first is here"));
    }
    if (Builtins.isConnective(name)) {
      throw new Rejection(
          new Diagnostic(Kind.NAME, span, "`" + name + "` cannot be redefined")
              .hint("a definition would evaluate both operands; choose another name"));
    }
  }
}
