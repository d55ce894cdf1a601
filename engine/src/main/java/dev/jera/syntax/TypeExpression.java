package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type as written. */
public sealed interface TypeExpression {
  Span span();

  /** A type name with its arguments, if any: {@code i32}, {@code m.vector [n] f32}. */
  record Named(Span span, QualifiedName name, List<Argument> arguments) implements TypeExpression {}

  /** {@code [size]element}; the size is null in {@code []element}. */
  record Array(Span span, @Nullable Expression size, TypeExpression element)
      implements TypeExpression {}

  /** A tuple of none, or of two or more. */
  record Tuple(Span span, List<TypeExpression> elements) implements TypeExpression {}

  /** A record, with fields in written order; a name may be repeated. */
  record Fields(Span span, List<Field> fields) implements TypeExpression {}

  /** {@code #a t | #b}, in written order; a name may be repeated. */
  record Sum(Span span, List<Constructor> constructors) implements TypeExpression {}

  /** {@code parameter -> result} or {@code (name: parameter) -> result}. */
  record Arrow(Span span, @Nullable String name, TypeExpression parameter, TypeExpression result)
      implements TypeExpression {}

  /** {@code *type}. */
  record Unique(Span span, TypeExpression type) implements TypeExpression {}

  /** {@code ?[n][m].type}. */
  record Existential(Span span, List<TypeParameter.OfSize> sizes, TypeExpression type)
      implements TypeExpression {}

  /** One field of a record type. */
  record Field(Span span, String name, TypeExpression type) {}

  /** One case of a sum type. The name has no {@code #}. */
  record Constructor(Span span, String name, List<TypeExpression> payload) {}

  /** What a type name is applied to. */
  sealed interface Argument {
    Span span();
  }

  /** {@code [size]}; the size is null in {@code []}. */
  record SizeArgument(Span span, @Nullable Expression size) implements Argument {}

  /** A type as an argument. */
  record TypeArgument(Span span, TypeExpression type) implements Argument {}
}
