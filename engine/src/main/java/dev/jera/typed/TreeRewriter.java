package dev.jera.typed;

import dev.jera.diagnostic.Span;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies types and terms. A subclass says what becomes of the symbols in them. */
public abstract class TreeRewriter {
  /** What a use of a type's name becomes. Its arguments are already rewritten. */
  protected abstract Type named(Type.Named named);

  /** What a use of a value's name becomes. Its type and arguments are already rewritten. */
  protected abstract Term variable(Term.Variable variable);

  /** Told of each symbol that is bound inside what is rewritten. */
  protected void binds(Symbol symbol) {}

  public Type type(Type type) {
    return switch (type) {
      case Type.Scalar scalar -> scalar;
      case Type.Array array -> new Type.Array(term(array.size()), type(array.row()));
      case Type.Product product -> {
        var fields = new TreeMap<>(product.fields());
        for (Map.Entry<String, Type> field : fields.entrySet()) {
          field.setValue(type(field.getValue()));
        }
        yield new Type.Product(fields);
      }
      case Type.Sum sum -> {
        var constructors = new TreeMap<>(sum.constructors());
        for (Map.Entry<String, List<Type>> constructor : constructors.entrySet()) {
          constructor.setValue(types(constructor.getValue()));
        }
        yield new Type.Sum(constructors);
      }
      case Type.Function function -> {
        if (function.name() != null) {
          binds(function.name());
        }
        yield new Type.Function(
            function.name(),
            type(function.parameter()),
            function.consumed(),
            type(function.result()),
            function.fresh());
      }
      case Type.Named named ->
          named(
              named.types().isEmpty() && named.sizes().isEmpty()
                  ? named
                  : new Type.Named(named.symbol(), types(named.types()), terms(named.sizes())));
      case Type.Exists exists -> new Type.Exists(bound(exists.sizes()), type(exists.body()));
    };
  }

  public Term term(Term term) {
    Span span = term.span();
    return switch (term) {
      case Term.Scalar it -> scalar(it);
      case Term.Text it -> it;
      case Term.Variable it ->
          variable(
              new Term.Variable(
                  span, it.symbol(), type(it.type()), types(it.types()), terms(it.sizes())));
      case Term.Hole it -> new Term.Hole(span, type(it.type()));
      case Term.Product it -> {
        var fields = new LinkedHashMap<>(it.fields());
        for (Map.Entry<String, Term> field : fields.entrySet()) {
          field.setValue(term(field.getValue()));
        }
        yield new Term.Product(span, fields, type(it.type()));
      }
      case Term.Array it -> new Term.Array(span, terms(it.elements()), type(it.type()));
      case Term.Range it ->
          new Term.Range(
              span,
              term(it.first()),
              optional(it.second()),
              it.kind(),
              term(it.end()),
              type(it.type()));
      case Term.Constructor it ->
          new Term.Constructor(span, it.name(), terms(it.payload()), type(it.type()));
      case Term.Select it ->
          new Term.Select(span, term(it.target()), selector(it.selector()), type(it.type()));
      case Term.Update it ->
          new Term.Update(
              span,
              term(it.target()),
              Lists.map(it.path(), this::selector),
              term(it.value()),
              type(it.type()));
      case Term.Apply it ->
          new Term.Apply(
              span, term(it.function()), terms(it.arguments()), it.infix(), type(it.type()));
      case Term.Negate it -> new Term.Negate(span, term(it.operand()), type(it.type()));
      case Term.Not it -> new Term.Not(span, term(it.operand()), type(it.type()));
      case Term.Lambda it ->
          new Term.Lambda(
              span, patterns(it.parameters()), term(it.body()), it.fresh(), type(it.type()));
      case Term.Coerce it -> new Term.Coerce(span, term(it.value()), type(it.type()));
      case Term.If it ->
          new Term.If(
              span,
              term(it.condition()),
              term(it.whenTrue()),
              term(it.whenFalse()),
              type(it.type()));
      case Term.Let it ->
          new Term.Let(
              span, Lists.map(it.bindings(), this::binding), term(it.body()), type(it.type()));
      case Term.Loop it ->
          new Term.Loop(
              span,
              bound(it.sizes()),
              pattern(it.pattern()),
              term(it.initial()),
              form(it.form()),
              term(it.body()),
              type(it.type()));
      case Term.Match it ->
          new Term.Match(
              span,
              term(it.scrutinee()),
              Lists.map(it.cases(), one -> new Term.Case(pattern(one.pattern()), term(one.body()))),
              type(it.type()));
      case Term.Assert it ->
          new Term.Assert(span, term(it.condition()), term(it.body()), type(it.type()));
      case Term.Attributed it ->
          new Term.Attributed(span, it.attribute(), term(it.body()), type(it.type()));
      case Term.Measure it -> new Term.Measure(term(it.value()), bound(it.sizes()));
      case Term.Remember it -> {
        binds(it.name());
        yield new Term.Remember(term(it.value()), it.name());
      }
    };
  }

  /** A copy of a definition, under the given symbol. */
  public Definition definition(Symbol symbol, Definition it) {
    binds(symbol);
    return new Definition(
        symbol,
        it.attributes(),
        bound(it.typeParameters()),
        bound(it.sizeParameters()),
        patterns(it.parameters()),
        term(it.body()),
        it.fresh(),
        type(it.type()));
  }

  private Binding binding(Binding binding) {
    return switch (binding) {
      case Binding.Value it ->
          new Binding.Value(bound(it.sizes()), pattern(it.pattern()), term(it.value()));
      case Definition it -> definition(it.symbol(), it);
    };
  }

  private Pattern pattern(Pattern pattern) {
    Span span = pattern.span();
    return switch (pattern) {
      case Pattern.Variable it -> {
        binds(it.symbol());
        yield new Pattern.Variable(span, it.symbol(), type(it.type()), it.consumed());
      }
      case Pattern.Wildcard it -> new Pattern.Wildcard(span, type(it.type()), it.consumed());
      case Pattern.Scalar it -> new Pattern.Scalar(scalar(it.value()));
      case Pattern.Product it -> {
        var fields = new LinkedHashMap<>(it.fields());
        for (Map.Entry<String, Pattern> field : fields.entrySet()) {
          field.setValue(pattern(field.getValue()));
        }
        yield new Pattern.Product(span, fields, type(it.type()));
      }
      case Pattern.Constructor it ->
          new Pattern.Constructor(span, it.name(), patterns(it.payload()), type(it.type()));
    };
  }

  private LoopForm form(LoopForm form) {
    return switch (form) {
      case LoopForm.Count it -> {
        binds(it.counter());
        yield new LoopForm.Count(it.counter(), term(it.bound()));
      }
      case LoopForm.Each it -> new LoopForm.Each(pattern(it.element()), term(it.array()));
      case LoopForm.While it -> new LoopForm.While(term(it.condition()));
    };
  }

  private Selector selector(Selector selector) {
    return switch (selector) {
      case Selector.Field field -> field;
      case Selector.Index index ->
          new Selector.Index(Lists.map(index.subscripts(), this::subscript));
    };
  }

  private Selector.Subscript subscript(Selector.Subscript subscript) {
    return switch (subscript) {
      case Selector.At at -> new Selector.At(term(at.index()));
      case Selector.Slice slice ->
          new Selector.Slice(
              optional(slice.start()), optional(slice.end()), optional(slice.stride()));
    };
  }

  private Term.Scalar scalar(Term.Scalar scalar) {
    return scalar.type() instanceof Type.Scalar
        ? scalar
        : new Term.Scalar(scalar.span(), scalar.literal(), type(scalar.type()));
  }

  private @Nullable Term optional(@Nullable Term term) {
    return term == null ? null : term(term);
  }

  private List<Symbol> bound(List<Symbol> symbols) {
    for (Symbol symbol : symbols) {
      binds(symbol);
    }
    return symbols;
  }

  private List<Type> types(List<Type> types) {
    return types.isEmpty() ? List.of() : Lists.map(types, this::type);
  }

  private List<Term> terms(List<Term> terms) {
    return terms.isEmpty() ? List.of() : Lists.map(terms, this::term);
  }

  private List<Pattern> patterns(List<Pattern> patterns) {
    return Lists.map(patterns, this::pattern);
  }
}
