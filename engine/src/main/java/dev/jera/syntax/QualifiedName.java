package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** A name or an operator, behind the modules (or the record and fields) that lead to it. */
public record QualifiedName(Span span, List<String> qualifiers, String name) {
  public QualifiedName(Span span, String name) {
    this(span, List.of(), name);
  }

  @Override
  public String toString() {
    return qualifiers.isEmpty() ? name : String.join(".", qualifiers) + "." + name;
  }
}
