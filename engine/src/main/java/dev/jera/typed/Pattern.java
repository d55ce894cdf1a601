package dev.jera.typed;

import dev.jera.diagnostic.Span;
import java.util.List;
import java.util.SequencedMap;

/** A typed pattern. Outside a {@code match} it cannot fail. */
public sealed interface Pattern {
  Span span();

  Type type();

  /** Binds the whole value. {@code consumed} holds the marks of a parameter's written type. */
  record Variable(Span span, Symbol symbol, Type type, Uniqueness consumed) implements Pattern {}

  /** {@code _}. */
  record Wildcard(Span span, Type type, Uniqueness consumed) implements Pattern {}

  /** Matches one scalar. */
  record Scalar(Term.Scalar value) implements Pattern {
    @Override
    public Span span() {
      return value.span();
    }

    @Override
    public Type type() {
      return value.type();
    }
  }

  /** A record or a tuple, with all its fields, in written order. */
  record Product(Span span, SequencedMap<String, Pattern> fields, Type type) implements Pattern {}

  /** {@code #name payload}. */
  record Constructor(Span span, String name, List<Pattern> payload, Type type) implements Pattern {}
}
