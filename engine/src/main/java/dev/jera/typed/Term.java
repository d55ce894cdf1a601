package dev.jera.typed;

import dev.jera.diagnostic.Span;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Attribute;
import dev.jera.syntax.Expression.RangeEnd;
import dev.jera.syntax.Literal;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A typed expression. */
public sealed interface Term {
  Span span();

  Type type();

  /** A number or a truth value. */
  record Scalar(Span span, Literal literal, Type type) implements Term {
    /** The value at its type. An integer that has a suffix wraps around. */
    public Constant constant() {
      Primitive primitive = ((Type.Scalar) type).primitive();
      return switch (literal) {
        case Literal.Truth truth -> Constant.of(truth.value());
        case Literal.Fractional number -> Constant.ofFloat(primitive, number.value());
        case Literal.Whole number ->
            primitive.isFloat()
                ? Constant.ofFloat(
                    primitive,
                    primitive == Primitive.F32
                        ? number.value().floatValue()
                        : number.value().doubleValue())
                : new Constant(primitive, number.value().longValue());
      };
    }
  }

  /** The UTF-8 bytes of a string. */
  record Text(Span span, String text, Type type) implements Term {}

  /** A use of a name, at its instantiated type. See Note [Polymorphism]. */
  record Variable(Span span, Symbol symbol, Type type, List<Type> types, List<Term> sizes)
      implements Term {
    public Variable(Span span, Symbol symbol, Type type) {
      this(span, symbol, type, List.of(), List.of());
    }
  }

  /** {@code ???}, which fails when it is evaluated. */
  record Hole(Span span, Type type) implements Term {}

  /** A record or a tuple, with its fields in written order. */
  record Product(Span span, SequencedMap<String, Term> fields, Type type) implements Term {}

  /** {@code [a, b, c]}, perhaps empty. */
  record Array(Span span, List<Term> elements, Type type) implements Term {}

  /** {@code first..second...end} and its kin, over any signed integer type. */
  record Range(Span span, Term first, @Nullable Term second, RangeEnd kind, Term end, Type type)
      implements Term {}

  /** {@code #name payload}. */
  record Constructor(Span span, String name, List<Term> payload, Type type) implements Term {}

  /** One step into a record or an array. */
  record Select(Span span, Term target, Selector selector, Type type) implements Term {}

  /** {@code target with path = value}. */
  record Update(Span span, Term target, List<Selector> path, Term value, Type type)
      implements Term {}

  /**
   * A function with one argument or more, which may be fewer or more than it has parameters.
   *
   * @param infix whether it is written as an operator, which decides the order of evaluation
   */
  record Apply(Span span, Term function, List<Term> arguments, boolean infix, Type type)
      implements Term {}

  /** {@code -operand}. */
  record Negate(Span span, Term operand, Type type) implements Term {}

  /** {@code !operand}, on a truth value or an integer. */
  record Not(Span span, Term operand, Type type) implements Term {}

  /** A function with one parameter or more. {@code fresh} is null if no result type is written. */
  record Lambda(
      Span span, List<Pattern> parameters, Term body, @Nullable Uniqueness fresh, Type type)
      implements Term {}

  /** {@code value :> type}. A size in the type that an enclosing Measure binds is not checked. */
  record Coerce(Span span, Term value, Type type) implements Term {}

  /** A conditional. Its branches may differ in their sizes. */
  record If(Span span, Term condition, Term whenTrue, Term whenFalse, Type type) implements Term {}

  /** A run of {@code let}s, each in scope of those after it. */
  record Let(Span span, List<Binding> bindings, Term body, Type type) implements Term {}

  /** A loop. The {@code sizes} are those in the pattern's type that may change as it runs. */
  record Loop(
      Span span,
      List<Symbol> sizes,
      Pattern pattern,
      Term initial,
      LoopForm form,
      Term body,
      Type type)
      implements Term {}

  /** The first case that matches. One always does. */
  record Match(Span span, Term scrutinee, List<Case> cases, Type type) implements Term {}

  /** {@code assert condition body}. */
  record Assert(Span span, Term condition, Term body, Type type) implements Term {}

  /** {@code #[attribute] body}. */
  record Attributed(Span span, Attribute attribute, Term body, Type type) implements Term {}

  /**
   * The value, whose unknown {@code sizes} are bound to the dimensions at which they stand in its
   * type. One that stands only under a function arrow has no value.
   */
  record Measure(Term value, List<Symbol> sizes) implements Term {
    @Override
    public Span span() {
      return value.span();
    }

    @Override
    public Type type() {
      return value.type();
    }
  }

  /** The value, which is also bound to a name by which sizes refer to it. */
  record Remember(Term value, Symbol name) implements Term {
    @Override
    public Span span() {
      return value.span();
    }

    @Override
    public Type type() {
      return value.type();
    }
  }

  /** {@code case pattern -> body}. */
  record Case(Pattern pattern, Term body) {}
}
