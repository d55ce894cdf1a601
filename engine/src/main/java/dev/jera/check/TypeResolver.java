package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Expression;
import dev.jera.syntax.Lifting;
import dev.jera.syntax.TypeExpression;
import dev.jera.syntax.TypeParameter;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives the meaning of types as written. */
final class TypeResolver {
  private static final int MOST_CONSTRUCTORS = 256;

  /**
   * A written type.
   *
   * @param existential its anonymous and existential sizes, outside its functions
   * @param open the anonymous sizes of its functions' parameters
   * @param lifting the most that any name in it is declared to be
   */
  record Written(
      Span span,
      Type type,
      Uniqueness marks,
      List<Symbol> existential,
      List<Symbol> open,
      Lifting lifting) {
    List<Symbol> anonymous() {
      return Lists.concat(existential, open);
    }
  }

  /** What the parts of a type add up to. */
  private static final class Summary {
    final List<Symbol> existential = new ArrayList<>();
    final List<Symbol> open = new ArrayList<>();
    Lifting lifting = Lifting.UNLIFTED;
    boolean marked;
    private final Span whole;

    Summary(Span whole) {
      this.whole = whole;
    }

    Type add(Written part) {
      existential.addAll(part.existential);
      open.addAll(part.open);
      lift(part.lifting);
      marked |= part.marks.any();
      return part.type;
    }

    void lift(Lifting other) {
      lifting = other.compareTo(lifting) > 0 ? other : lifting;
    }

    Written of(Type type) {
      return of(type, marked ? Uniqueness.ALL : Uniqueness.NONE);
    }

    Written of(Type type, Uniqueness marks) {
      Types.requireSmall(type, whole);
      return new Written(whole, type, marks, existential, open, lifting);
    }

    Term anonymous(Span span) {
      existential.add(new Symbol("d$", Symbol.Kind.LOCAL, span));
      return Sizes.of(existential.getLast());
    }
  }

  private final Inference inference;

  TypeResolver(Inference inference) {
    this.inference = inference;
  }

  /** Binds type and size parameters in a scope. */
  List<Symbol> parameters(List<? extends TypeParameter> parameters, Scope scope, Names names) {
    var typeNames = new Names("type parameter");
    return Lists.map(
        parameters,
        parameter -> {
          int birth = inference.variables.tick();
          if (parameter instanceof TypeParameter.OfType type) {
            typeNames.add(type.name(), type.span());
            var symbol =
                new Binder.TypeName(
                    type.name(), Symbol.Kind.LOCAL, type.span(), birth, type.lifting());
            scope.own().types().put(type.name(), Abbreviation.opaque(symbol, List.of()));
            return symbol;
          }
          names.add(parameter.name(), parameter.span());
          var symbol = new Binder.Local(parameter.name(), parameter.span(), birth);
          scope.own().terms().put(parameter.name(), new Member.Value(symbol, Type.I64));
          return symbol;
        });
  }

  /** A written type, with its anonymous sizes left to inference. */
  Type inferable(Written written) {
    List<Symbol> anonymous = written.anonymous();
    return Substitution.sizes(
        anonymous,
        Lists.map(anonymous, size -> inference.variables.size(size.span(), "this anonymous size")),
        written.type);
  }

  Written resolve(TypeExpression expression, Scope scope) {
    var summary = new Summary(expression.span());
    return switch (expression) {
      case TypeExpression.Named named -> named(named, scope);
      case TypeExpression.Array array -> {
        Term size = size(array.size(), array.span(), scope, summary);
        Written row = resolve(array.element(), scope);
        if (row.lifting != Lifting.UNLIFTED || isLifted(row.type)) {
          throw liftedRows(array.element().span(), row);
        }
        yield summary.of(new Type.Array(size, summary.add(row)));
      }
      case TypeExpression.Tuple tuple ->
          product(
              tuple.span(),
              Lists.tabulate(
                  tuple.elements().size(),
                  i ->
                      new TypeExpression.Field(
                          tuple.span(), Integer.toString(i), tuple.elements().get(i))),
              scope);
      case TypeExpression.Fields fields -> product(fields.span(), fields.fields(), scope);
      case TypeExpression.Sum sum -> {
        if (sum.constructors().size() > MOST_CONSTRUCTORS) {
          throw new Rejection(
              Kind.LIMIT,
              sum.span(),
              "a sum type may have at most " + MOST_CONSTRUCTORS + " constructors");
        }
        var names = new Names("constructor");
        var constructors = new TreeMap<String, List<Type>>();
        for (TypeExpression.Constructor constructor : sum.constructors()) {
          names.add("#" + constructor.name(), constructor.span());
          constructors.put(
              constructor.name(),
              Lists.map(constructor.payload(), part -> summary.add(resolve(part, scope))));
        }
        yield summary.of(new Type.Sum(constructors));
      }
      case TypeExpression.Arrow arrow -> arrow(arrow, scope);
      case TypeExpression.Unique unique ->
          summary.of(summary.add(resolve(unique.type(), scope)), Uniqueness.ALL);
      case TypeExpression.Existential existential -> {
        Scope inner = scope.nested();
        List<Symbol> sizes = parameters(existential.sizes(), inner, new Names("size"));
        Written body = resolve(existential.type(), inner);
        sizes.forEach(
            size -> requireWitness(body.type, size, "the existential size `" + size + "`"));
        summary.existential.addAll(sizes);
        yield summary.of(summary.add(body), body.marks);
      }
    };
  }

  static void requireWitness(Type type, Symbol size, String subject) {
    if (!Types.witnesses(type, size)) {
      throw new Rejection(
          new Diagnostic(
                  Kind.SIZE,
                  size.span(),
                  subject
                      + " is not a dimension of any array in "
                      + TypePrinter.quote(type)
                      + ", so no value reveals it")
              .hint("add an array that takes no space, of type `[" + size + "]()`"));
    }
  }

  private Term size(@Nullable Expression size, Span span, Scope scope, Summary summary) {
    if (size == null) {
      return summary.anonymous(span);
    }
    Term term = inference.expressions.check(size, scope);
    inference.expect(term, "a size", Type.I64);
    return term;
  }

  private Written product(Span span, List<TypeExpression.Field> written, Scope scope) {
    var summary = new Summary(span);
    var names = new Names("field");
    var marks = new HashMap<String, Uniqueness>();
    SortedMap<String, Type> fields = Types.noFields();
    for (TypeExpression.Field field : written) {
      names.add(field.name(), field.span());
      Written part = resolve(field.type(), scope);
      fields.put(field.name(), summary.add(part));
      marks.put(field.name(), part.marks);
    }
    return summary.of(new Type.Product(fields), Uniqueness.of(marks));
  }

  private Written arrow(TypeExpression.Arrow arrow, Scope scope) {
    Written parameter = resolve(arrow.parameter(), scope);
    Scope inner = scope;
    Binder.Local name = null;
    if (arrow.name() != null) {
      var names = new Names("parameter");
      for (TypeExpression rest = arrow;
          rest instanceof TypeExpression.Arrow next;
          rest = next.result()) {
        if (next.name() != null && next.name().equals(arrow.name())) {
          names.add(next.name(), next.span());
        }
      }
      inner = scope.nested();
      name = new Binder.Local(arrow.name(), arrow.span(), inference.variables.tick());
      inner.own().terms().put(arrow.name(), new Member.Value(name, parameter.type));
    }
    Written result = resolve(arrow.result(), inner);
    Type type =
        new Type.Function(
            name != null && name.used ? name : null,
            parameter.type,
            parameter.marks,
            Types.exists(result.existential, result.type),
            result.marks);
    return new Written(
        arrow.span(),
        type,
        Uniqueness.NONE,
        List.of(),
        Lists.concat(parameter.anonymous(), result.open),
        Lifting.LIFTED);
  }

  private Written named(TypeExpression.Named named, Scope scope) {
    Abbreviation definition = scope.type(named.name());
    List<Symbol> parameters = definition.parameters();
    if (parameters.size() != named.arguments().size()) {
      throw new Rejection(
          Kind.TYPE,
          named.span(),
          "the type `"
              + named.name()
              + "` takes "
              + parameters.size()
              + " argument"
              + (parameters.size() == 1 ? "" : "s")
              + " but is given "
              + named.arguments().size());
    }
    var summary = new Summary(named.span());
    summary.lift(definition.lifting());
    var types = new ArrayList<Type>();
    var sizes = new ArrayList<Term>();
    for (int i = 0; i < parameters.size(); i++) {
      boolean wantsType = parameters.get(i) instanceof Binder.TypeName;
      switch (named.arguments().get(i)) {
        case TypeExpression.TypeArgument argument when wantsType ->
            types.add(summary.add(resolve(argument.type(), scope)));
        case TypeExpression.SizeArgument argument when !wantsType ->
            sizes.add(size(argument.size(), argument.span(), scope, summary));
        case TypeExpression.Argument argument ->
            throw new Rejection(
                Kind.TYPE,
                argument.span(),
                "`"
                    + named.name()
                    + "` expects "
                    + (wantsType ? "a type" : "a size in brackets")
                    + " for its parameter `"
                    + parameters.get(i)
                    + "`");
      }
    }
    Type type =
        Existentials.open(definition.apply(types, sizes), _ -> summary.anonymous(named.span()));
    if (summary.lifting != Lifting.UNLIFTED
        && Types.holds(type, part -> part instanceof Type.Array array && isLifted(array.row()))) {
      throw liftedRows(named.span(), summary.of(type));
    }
    return summary.of(type, Uniqueness.NONE);
  }

  private static boolean isLifted(Type type) {
    return Types.holds(type, part -> Types.lifting(part) != Lifting.UNLIFTED);
  }

  private static Rejection liftedRows(Span span, Written row) {
    return new Rejection(
        Kind.TYPE,
        span,
        "an array cannot have elements of the "
            + (row.lifting == Lifting.LIFTED || Types.isFunctional(row.type)
                ? "lifted type `" + TypePrinter.written(span) + "`, which may hold a function"
                : "size-lifted type `"
                    + TypePrinter.written(span)
                    + "`, whose values may differ in size"));
  }
}
