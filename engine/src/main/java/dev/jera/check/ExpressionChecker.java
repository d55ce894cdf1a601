package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Expression;
import dev.jera.syntax.Literal;
import dev.jera.syntax.QualifiedName;
import dev.jera.syntax.TypeExpression;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Infers the type of an expression. The simple forms are here; the rest are handed on. */
final class ExpressionChecker {
  private static final int DEEPEST = 50_000;

  private final Inference inference;
  private int depth;

  ExpressionChecker(Inference inference) {
    this.inference = inference;
  }

  Term check(Expression expression, Scope scope) {
    try {
      if (++depth > DEEPEST) {
        throw new Rejection(
            Diagnostic.Kind.LIMIT,
            expression.span(),
            "expressions may be nested at most " + DEEPEST + " deep; name the parts with `let`");
      }
      Term term = infer(expression, scope);
      Types.requireSmall(term.type(), expression.span());
      return term;
    } finally {
      depth--;
    }
  }

  private Term infer(Expression expression, Scope scope) {
    Span span = expression.span();
    return switch (expression) {
      case Expression.Constant it -> literal(span, it.literal());
      case Expression.Text it ->
          new Term.Text(
              span,
              it.text(),
              new Type.Array(
                  Sizes.constant(span, it.text().getBytes(StandardCharsets.UTF_8).length),
                  new Type.Scalar(Primitive.U8)));
      case Expression.Variable it -> inference.calls.variable(it.name(), scope);
      case Expression.Hole it -> new Term.Hole(span, inference.guess(it, span));
      case Expression.Tuple it ->
          product(
              span,
              Lists.tabulate(
                  it.elements().size(),
                  i -> new Expression.Field(span, Integer.toString(i), it.elements().get(i))),
              scope);
      case Expression.Fields it -> product(span, it.fields(), scope);
      case Expression.Array it -> array(it, scope);
      case Expression.Range it -> range(it, scope);
      case Expression.Constructor it -> constructor(it, scope);
      case Expression.Project it ->
          inference.selections.field(span, check(it.record(), scope), it.field());
      case Expression.Index it ->
          inference.selections.index(span, check(it.array(), scope), it.subscripts(), scope);
      case Expression.Update it -> inference.selections.update(it, scope);
      case Expression.Open it -> check(it.body(), new Scope(scope, scope.structure(it.module())));
      case Expression.Apply it ->
          inference.calls.apply(
              span,
              check(it.function(), scope),
              Lists.map(it.arguments(), argument -> check(argument, scope)),
              false);
      case Expression.Binary it -> binary(it, scope);
      case Expression.Negate it -> negate(span, check(it.operand(), scope));
      case Expression.Not it -> {
        Term operand = check(it.operand(), scope);
        inference.expect(operand, "the operand of `!`", Overload.INTEGER_OR_BOOL);
        yield new Term.Not(span, operand, operand.type());
      }
      case Expression.LeftSection it ->
          inference.functions.section(span, it.operator(), it.left(), true, scope);
      case Expression.RightSection it ->
          inference.functions.section(span, it.operator(), it.right(), false, scope);
      case Expression.PathSection it -> inference.functions.section(it, scope);
      case Expression.Lambda it -> inference.functions.lambda(it, scope);
      case Expression.Ascription it -> {
        Term value = check(it.value(), scope);
        inference.expect(value, "this expression", written(it.type(), scope));
        yield value;
      }
      case Expression.Coercion it -> coercion(it, scope);
      case Expression.If it -> inference.branches.conditional(it, scope);
      case Expression.Let it -> inference.lets.check(it, scope);
      case Expression.Loop it -> inference.loops.check(it, scope);
      case Expression.Match it -> inference.branches.match(it, scope);
      case Expression.Assert it -> {
        Term condition = condition(it.condition(), "an assertion", scope);
        Term body = check(it.body(), scope);
        yield new Term.Assert(span, condition, body, body.type());
      }
      case Expression.Attributed it -> {
        Term body = check(it.body(), scope);
        yield new Term.Attributed(span, it.attribute(), body, body.type());
      }
    };
  }

  Term condition(Expression expression, String subject, Scope scope) {
    Term term = check(expression, scope);
    inference.expect(term, subject, Type.BOOL);
    return term;
  }

  Term.Scalar literal(Span span, Literal literal) {
    return new Term.Scalar(
        span,
        literal,
        switch (literal) {
          case Literal.Truth _ -> Type.BOOL;
          case Literal.Whole whole -> number(span, whole.suffix(), Overload.NUMBER);
          case Literal.Fractional fractional -> number(span, fractional.suffix(), Overload.FLOAT);
        });
  }

  private Type number(Span span, @Nullable Primitive suffix, Overload overload) {
    return suffix != null
        ? new Type.Scalar(suffix)
        : inference.variables.type(new Binder.OneOf(overload, span));
  }

  /** Some sum type that has a given constructor. */
  Type sumWith(Span span, String constructor, List<Type> payload) {
    var constructors = new TreeMap<String, List<Type>>();
    constructors.put(constructor, payload);
    return inference.variables.type(new Binder.HasConstructors(constructors, span));
  }

  private Term constructor(Expression.Constructor constructor, Scope scope) {
    Span span = constructor.span();
    List<Term> payload = Lists.map(constructor.payload(), part -> check(part, scope));
    Type type = inference.guess(constructor, span);
    inference.expect(
        span,
        "this constructor",
        type,
        sumWith(span, constructor.name(), Lists.map(payload, Term::type)));
    return new Term.Constructor(span, constructor.name(), payload, type);
  }

  private Term negate(Span span, Term operand) {
    inference.expect(operand, "the operand of `-`", Overload.NUMBER);
    // Zero is left alone, since at a floating-point type its negation is another value.
    if (operand instanceof Term.Scalar scalar
        && scalar.literal() instanceof Literal.Whole whole
        && whole.value().signum() > 0) {
      return new Term.Scalar(
          span, new Literal.Whole(whole.value().negate(), whole.suffix()), scalar.type());
    }
    return new Term.Negate(span, operand, operand.type());
  }

  private Term binary(Expression.Binary binary, Scope scope) {
    QualifiedName operator = binary.operator();
    Span span = binary.span();
    if (operator.qualifiers().isEmpty() && Builtins.isConnective(operator.name())) {
      String subject = "an operand of `" + operator + "`";
      Term left = condition(binary.left(), subject, scope);
      Term right = condition(binary.right(), subject, scope);
      boolean or = operator.name().equals("||");
      Term decided = literal(span, new Literal.Truth(or));
      return new Term.If(span, left, or ? decided : right, or ? right : decided, Type.BOOL);
    }
    List<Term> operands = List.of(check(binary.left(), scope), check(binary.right(), scope));
    return inference.calls.apply(span, inference.calls.variable(operator, scope), operands, true);
  }

  private Term product(Span span, List<Expression.Field> written, Scope scope) {
    var names = new Names("field");
    var fields = new LinkedHashMap<String, Term>();
    SortedMap<String, Type> types = Types.noFields();
    for (Expression.Field field : written) {
      names.add(field.name(), field.span());
      Term value = check(field.value(), scope);
      fields.put(field.name(), value);
      types.put(field.name(), value.type());
    }
    return new Term.Product(span, fields, new Type.Product(types));
  }

  private Term array(Expression.Array array, Scope scope) {
    Span span = array.span();
    List<Term> elements = Lists.map(array.elements(), element -> check(element, scope));
    Type row = elements.isEmpty() ? inference.guess(array, span) : elements.getFirst().type();
    inference.restrict(row, Inference.rows(span));
    for (int i = 1; i < elements.size(); i++) {
      inference.expect(elements.get(i), "this element, like the first,", row);
    }
    return new Term.Array(
        span, elements, new Type.Array(Sizes.constant(span, elements.size()), row));
  }

  private Term range(Expression.Range range, Scope scope) {
    Span span = range.span();
    Type element = inference.guess(range, span);
    Term first = bound(range.first(), element, scope);
    Term second = range.second() == null ? null : bound(range.second(), element, scope);
    Term end = bound(range.end(), element, scope);
    Term size = rangeSize(first, second, range.kind(), end);
    if (size != null && Types.unsolved(element) != null) {
      inference.doubt(() -> Types.is(element, Primitive.I64));
    }
    var unknown = new ArrayList<Symbol>();
    if (size == null || !Types.is(element, Primitive.I64) || !Sizes.isExpressible(size)) {
      size = Sizes.of(inference.unknown(span, "the length of this range", unknown));
    }
    return Inference.measured(
        new Term.Range(span, first, second, range.kind(), end, new Type.Array(size, element)),
        unknown);
  }

  private Term bound(Expression expression, Type element, Scope scope) {
    Term term = check(expression, scope);
    inference.expect(term, "a bound of a range", Overload.SIGNED);
    inference.expect(term, "this bound, like the first,", element);
    return term;
  }

  /** The length of a range over {@code i64}, for the forms that have a known one. */
  private static @Nullable Term rangeSize(
      Term first, @Nullable Term second, Expression.RangeEnd kind, Term end) {
    return switch (kind) {
      case UP_TO -> {
        if (Sizes.is(first, 0) && (second == null || Sizes.is(second, 1))) {
          yield end;
        }
        yield second == null ? Sizes.difference(end, first) : null;
      }
      case INCLUSIVE -> Sizes.is(first, 1) && Sizes.is(second, 2) ? end : null;
      case DOWN_TO -> null;
    };
  }

  private Term coercion(Expression.Coercion coercion, Scope scope) {
    Span span = coercion.span();
    Term value = check(coercion.value(), scope);
    Type target = written(coercion.type(), scope);
    // An anonymous size stays what it was.
    Type anySizes =
        Types.mapSizes(
            target,
            size ->
                Sizes.unsolved(size) != null
                    ? size
                    : inference.variables.size(span, "the size that this coerces from"));
    inference.expect(value, "the coerced expression", anySizes);
    return new Term.Coerce(span, value, target);
  }

  private Type written(TypeExpression type, Scope scope) {
    return inference.types.inferable(inference.types.resolve(type, scope));
  }
}
