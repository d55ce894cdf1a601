package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** A pattern as written. Attributes on patterns have no meaning and are dropped. */
public sealed interface Pattern {
  Span span();

  /** Binds a name, or an operator in parentheses. */
  record Variable(Span span, String name) implements Pattern {}

  /** {@code _}. */
  record Wildcard(Span span) implements Pattern {}

  /** Matches one scalar. */
  record Constant(Span span, Literal literal) implements Pattern {}

  /** A tuple of none, or of two or more. */
  record Tuple(Span span, List<Pattern> elements) implements Pattern {}

  /** A record. A field without {@code = pattern} has the variable of its own name. */
  record Fields(Span span, List<Field> fields) implements Pattern {}

  /** {@code #name payload}. The name has no {@code #}. */
  record Constructor(Span span, String name, List<Pattern> payload) implements Pattern {}

  /** {@code pattern : type}. */
  record Ascription(Span span, Pattern pattern, TypeExpression type) implements Pattern {}

  /** One field of a record pattern. */
  record Field(Span span, String name, Pattern pattern) {}
}
