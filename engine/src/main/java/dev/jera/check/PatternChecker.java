package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Pattern;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Checks one pattern at a time, and binds its variables. */
final class PatternChecker {
  private final Inference inference;

  PatternChecker(Inference inference) {
    this.inference = inference;
  }

  /** Binds a pattern in a scope. The type of the value is null for a parameter. */
  dev.jera.typed.Pattern bind(Pattern pattern, @Nullable Type value, Scope scope, Names names) {
    var walk = new Walk(scope);
    dev.jera.typed.Pattern typed = walk.check(pattern, value, Uniqueness.NONE, false);
    for (Member.Value variable : walk.bound) {
      names.add(variable.symbol().name(), variable.symbol().span());
      declare((Binder.Local) variable.symbol(), variable.type(), scope);
    }
    return typed;
  }

  /** Brings a variable into scope, from now on. */
  void declare(Binder.Local variable, Type type, Scope scope) {
    variable.birth = inference.variables.tick();
    inference.locals.add(variable);
    scope.own().terms().put(variable.name(), new Member.Value(variable, type));
  }

  /** The variables of a pattern are not in scope of the types written in it. */
  private final class Walk {
    final List<Member.Value> bound = new ArrayList<>();
    final Scope scope;

    Walk(Scope scope) {
      this.scope = scope;
    }

    dev.jera.typed.Pattern check(
        Pattern pattern, @Nullable Type value, Uniqueness marks, boolean annotated) {
      Span span = pattern.span();
      return switch (pattern) {
        case Pattern.Variable variable -> {
          Type type = value != null ? value : inference.guess(pattern, span);
          var symbol = new Binder.Local(variable.name(), span, 0);
          symbol.annotated = annotated;
          bound.add(new Member.Value(symbol, type));
          yield new dev.jera.typed.Pattern.Variable(span, symbol, type, marks);
        }
        case Pattern.Wildcard _ ->
            new dev.jera.typed.Pattern.Wildcard(
                span, value != null ? value : inference.guess(pattern, span), marks);
        case Pattern.Constant constant -> {
          Term.Scalar scalar = inference.expressions.literal(span, constant.literal());
          matches(span, scalar.type(), value);
          yield new dev.jera.typed.Pattern.Scalar(scalar);
        }
        case Pattern.Tuple tuple ->
            product(
                span,
                Lists.tabulate(
                    tuple.elements().size(),
                    i -> new Pattern.Field(span, Integer.toString(i), tuple.elements().get(i))),
                value,
                marks,
                annotated);
        case Pattern.Fields fields -> product(span, fields.fields(), value, marks, annotated);
        case Pattern.Constructor constructor -> {
          List<Type> payload =
              Lists.map(constructor.payload(), part -> inference.variables.type(part.span()));
          Type type = value != null ? value : inference.guess(pattern, span);
          matches(span, inference.expressions.sumWith(span, constructor.name(), payload), type);
          yield new dev.jera.typed.Pattern.Constructor(
              span,
              constructor.name(),
              Lists.zip(
                  constructor.payload(),
                  payload,
                  (part, partType) -> check(part, partType, marks, annotated)),
              type);
        }
        case Pattern.Ascription ascription -> {
          TypeResolver.Written written = inference.types.resolve(ascription.type(), scope);
          Type type = inference.types.inferable(written);
          matches(span, type, value);
          yield check(
              ascription.pattern(), type, written.marks().any() ? written.marks() : marks, true);
        }
      };
    }

    private dev.jera.typed.Pattern product(
        Span span,
        List<Pattern.Field> fields,
        @Nullable Type value,
        Uniqueness marks,
        boolean annotated) {
      Map<String, Type> known =
          value != null && Types.resolve(value) instanceof Type.Product product
              ? product.fields()
              : Map.of();
      var names = new Names("field");
      var parts = new LinkedHashMap<String, dev.jera.typed.Pattern>();
      SortedMap<String, Type> types = Types.noFields();
      for (Pattern.Field field : fields) {
        names.add(field.name(), field.span());
        dev.jera.typed.Pattern part =
            check(field.pattern(), known.get(field.name()), marks.field(field.name()), annotated);
        parts.put(field.name(), part);
        types.put(field.name(), part.type());
      }
      var type = new Type.Product(types);
      if (known.isEmpty() || !known.keySet().equals(types.keySet())) {
        matches(span, type, value);
      }
      return new dev.jera.typed.Pattern.Product(span, parts, type);
    }

    private void matches(Span span, Type pattern, @Nullable Type value) {
      if (value != null) {
        inference.expect(span, "the value for this pattern", pattern, value);
      }
    }
  }
}
