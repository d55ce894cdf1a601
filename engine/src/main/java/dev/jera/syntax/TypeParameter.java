package dev.jera.syntax;

import dev.jera.diagnostic.Span;

/** A parameter that is never passed explicitly. */
public sealed interface TypeParameter {
  Span span();

  String name();

  /** {@code [n]}. */
  record OfSize(Span span, String name) implements TypeParameter {}

  /** {@code 't}, {@code '~t} or {@code '^t}. */
  record OfType(Span span, String name, Lifting lifting) implements TypeParameter {}
}
