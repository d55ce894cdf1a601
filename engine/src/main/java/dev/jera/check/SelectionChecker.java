package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Expression;
import dev.jera.syntax.Subscript;
import dev.jera.typed.Selector;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks projections, indexing, slicing and updates. */
final class SelectionChecker {
  private final Inference inference;

  SelectionChecker(Inference inference) {
    this.inference = inference;
  }

  Term select(Term target, dev.jera.syntax.Selector selector, Scope scope) {
    return switch (selector) {
      case dev.jera.syntax.Selector.Field field -> field(field.span(), target, field.name());
      case dev.jera.syntax.Selector.Index index ->
          index(index.span(), target, index.subscripts(), scope);
    };
  }

  Term field(Span span, Term record, String name) {
    return inference.opened(
        span,
        fieldType(span, record.type(), name),
        "a size of this field",
        type -> new Term.Select(span, record, new Selector.Field(name), type));
  }

  private Type fieldType(Span span, Type record, String name) {
    Binder.TypeVariable variable = Types.unsolved(record);
    if (variable != null
        && (variable.shape == null || variable.shape instanceof Binder.HasFields)) {
      Type field = inference.variables.type(span);
      SortedMap<String, Type> fields = Types.noFields();
      fields.put(name, field);
      inference.expect(
          span,
          "this record",
          inference.variables.type(new Binder.HasFields(fields, span)),
          record);
      return field;
    }
    Map<String, Type> fields =
        Types.resolve(record) instanceof Type.Product product ? product.fields() : Map.of();
    Type field = fields.get(name);
    if (field == null) {
      throw new Rejection(
          Spelling.suggest(
              new Diagnostic(
                  Kind.TYPE, span, TypePrinter.quote(record) + " has no field `" + name + "`"),
              name,
              fields.keySet()));
    }
    return field;
  }

  Term index(Span span, Term array, List<Subscript> written, Scope scope) {
    Selector.Index index = subscripts(written, scope);
    var unknown = new ArrayList<Symbol>();
    Type type =
        indexed(
            span,
            array.type(),
            index.subscripts(),
            (slice, whole) -> {
              Term size = sliceSize(slice, whole);
              return size != null && Sizes.isExpressible(size)
                  ? size
                  : Sizes.of(inference.unknown(span, "the length of this slice", unknown));
            });
    return Inference.measured(new Term.Select(span, array, index, type), unknown);
  }

  /** The length of a slice, for the forms that have a known one. */
  private static @Nullable Term sliceSize(Selector.Slice slice, Term whole) {
    if (slice.stride() != null && !Sizes.is(slice.stride(), 1)) {
      return slice.start() == null && slice.end() == null && Sizes.is(slice.stride(), -1)
          ? whole
          : null;
    }
    Term end = slice.end() == null ? whole : slice.end();
    return slice.start() == null || Sizes.is(slice.start(), 0)
        ? end
        : Sizes.difference(end, slice.start());
  }

  private Type indexed(
      Span span,
      Type type,
      List<Selector.Subscript> subscripts,
      BiFunction<Selector.Slice, Term, Term> sizes) {
    Type.Array array = array(span, type);
    if (subscripts.isEmpty()) {
      return array;
    }
    List<Selector.Subscript> rest = Lists.drop(subscripts, 1);
    Type row = rest.isEmpty() ? array.row() : indexed(span, array.row(), rest, sizes);
    return subscripts.getFirst() instanceof Selector.Slice slice
        ? new Type.Array(sizes.apply(slice, array.size()), row)
        : row;
  }

  /** A type that must be an array's. */
  Type.Array array(Span span, Type type) {
    if (Types.resolve(type) instanceof Type.Array known) {
      return known;
    }
    Binder.TypeVariable variable = Types.unsolved(type);
    if (variable == null || variable.shape != null) {
      throw new Rejection(
          Kind.TYPE,
          span,
          "this takes elements of " + TypePrinter.quote(type) + ", which is not an array");
    }
    var array =
        new Type.Array(
            inference.variables.size(span, "the size of this array"),
            inference.variables.type(Inference.rows(span)));
    inference.expect(span, "the array", array, type);
    return array;
  }

  private Selector.Index subscripts(List<Subscript> written, Scope scope) {
    return new Selector.Index(
        Lists.map(
            written,
            subscript ->
                switch (subscript) {
                  case Subscript.At at -> {
                    Term index = inference.expressions.check(at.index(), scope);
                    inference.expect(index, "an index", Overload.SIGNED);
                    yield new Selector.At(index);
                  }
                  case Subscript.Slice slice ->
                      new Selector.Slice(
                          bound(slice.start(), scope),
                          bound(slice.end(), scope),
                          bound(slice.stride(), scope));
                }));
  }

  private @Nullable Term bound(@Nullable Expression expression, Scope scope) {
    if (expression == null) {
      return null;
    }
    Term term = inference.expressions.check(expression, scope);
    inference.expect(term, "a part of a slice", Type.I64);
    return term;
  }

  Term update(Expression.Update update, Scope scope) {
    Span span = update.span();
    Term target = inference.expressions.check(update.target(), scope);
    var path = new ArrayList<Selector>();
    Type part = target.type();
    boolean resizable = true;
    for (dev.jera.syntax.Selector step : update.path()) {
      switch (step) {
        case dev.jera.syntax.Selector.Field field -> {
          if (Types.unsolved(part) != null) {
            inference.doubt(part);
            resizable = false;
          }
          path.add(new Selector.Field(field.name()));
          part = fieldType(step.span(), part, field.name());
        }
        case dev.jera.syntax.Selector.Index written -> {
          Selector.Index index = subscripts(written.subscripts(), scope);
          path.add(index);
          resizable = false;
          // The length of a slice is compared with the value's when the program runs.
          part =
              indexed(
                  step.span(),
                  part,
                  index.subscripts(),
                  (_, _) -> inference.variables.size(span, "the length of this slice"));
        }
      }
    }
    Term value = inference.expressions.check(update.value(), scope);
    if (resizable) {
      inference.doubt(part);
      part = Types.mapSizes(part, _ -> inference.variables.size(span, "a size of the new field"));
    }
    inference.expect(value, "the new value", part);
    return new Term.Update(
        span, target, path, value, resizable ? replace(target.type(), path, part) : target.type());
  }

  private static Type replace(Type record, List<Selector> path, Type field) {
    if (path.isEmpty()) {
      return field;
    }
    var fields = new TreeMap<>(((Type.Product) Types.resolve(record)).fields());
    fields.computeIfPresent(
        ((Selector.Field) path.getFirst()).name(),
        (_, old) -> replace(old, Lists.drop(path, 1), field));
    return new Type.Product(fields);
  }
}
