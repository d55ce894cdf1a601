package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. */
public sealed interface Expression {
  Span span();

  /** A number, a character or a truth value. {@code -1} is a {@link Negate} of one. */
  record Constant(Span span, Literal literal) implements Expression {}

  /** A string literal with its escapes decoded. It denotes its UTF-8 bytes. */
  record Text(Span span, String text) implements Expression {}

  /** {@code x}, {@code m.x}, {@code record.field}, or an operator alone in parentheses. */
  record Variable(Span span, QualifiedName name) implements Expression {}

  /** {@code ???}. */
  record Hole(Span span) implements Expression {}

  /** A tuple of none, or of two or more. */
  record Tuple(Span span, List<Expression> elements) implements Expression {}

  /** A record. A field without {@code = value} has the variable of its own name. */
  record Fields(Span span, List<Field> fields) implements Expression {}

  /** {@code [a, b, c]}, perhaps empty. */
  record Array(Span span, List<Expression> elements) implements Expression {}

  /** {@code first..second...end} and its kin. */
  record Range(
      Span span, Expression first, @Nullable Expression second, RangeEnd kind, Expression end)
      implements Expression {}

  /** {@code #name payload}. The name has no {@code #}. */
  record Constructor(Span span, String name, List<Expression> payload) implements Expression {}

  /** {@code record.field}, where the record is not a plain name or the field is a number. */
  record Project(Span span, Expression record, String field) implements Expression {}

  /** {@code array[subscripts]}. */
  record Index(Span span, Expression array, List<Subscript> subscripts) implements Expression {}

  /** {@code target with path = value}. The path is not empty. */
  record Update(Span span, Expression target, List<Selector> path, Expression value)
      implements Expression {}

  /** {@code module.(body)}. */
  record Open(Span span, QualifiedName module, Expression body) implements Expression {}

  /** A function with one argument or more. */
  record Apply(Span span, Expression function, List<Expression> arguments) implements Expression {}

  /** {@code left operator right}, including {@code &&}, {@code ||} and names in backticks. */
  record Binary(Span span, QualifiedName operator, Expression left, Expression right)
      implements Expression {}

  /** {@code -operand}. */
  record Negate(Span span, Expression operand) implements Expression {}

  /** {@code !operand}. */
  record Not(Span span, Expression operand) implements Expression {}

  /** {@code (left operator)}. */
  record LeftSection(Span span, Expression left, QualifiedName operator) implements Expression {}

  /** {@code (operator right)}. */
  record RightSection(Span span, QualifiedName operator, Expression right) implements Expression {}

  /** {@code (.a.b)}, {@code (.[i])}, or a mixture. */
  record PathSection(Span span, List<Selector> path) implements Expression {}

  /** {@code \parameters : result -> body}. */
  record Lambda(
      Span span, List<Pattern> parameters, @Nullable TypeExpression result, Expression body)
      implements Expression {}

  /** {@code value : type}. */
  record Ascription(Span span, Expression value, TypeExpression type) implements Expression {}

  /** {@code value :> type}. */
  record Coercion(Span span, Expression value, TypeExpression type) implements Expression {}

  /** {@code if condition then whenTrue else whenFalse}. */
  record If(Span span, Expression condition, Expression whenTrue, Expression whenFalse)
      implements Expression {}

  /** A run of {@code let}s, each in scope of those after it. */
  record Let(Span span, List<Binding> bindings, Expression body) implements Expression {}

  /** A loop. Without an initial value, it starts from the variables that its pattern names. */
  record Loop(
      Span span, Pattern pattern, @Nullable Expression initial, LoopForm form, Expression body)
      implements Expression {}

  /** {@code match scrutinee case ...}. */
  record Match(Span span, Expression scrutinee, List<Case> cases) implements Expression {}

  /** {@code assert condition body}. */
  record Assert(Span span, Expression condition, Expression body) implements Expression {}

  /** {@code #[attribute] body}. */
  record Attributed(Span span, Attribute attribute, Expression body) implements Expression {}

  /** One field of a record expression. */
  record Field(Span span, String name, Expression value) {}

  /** {@code case pattern -> body}. */
  record Case(Span span, Pattern pattern, Expression body) {}

  /** How a range ends: {@code ...}, {@code ..<} or {@code ..>}. */
  enum RangeEnd {
    INCLUSIVE,
    UP_TO,
    DOWN_TO
  }
}
