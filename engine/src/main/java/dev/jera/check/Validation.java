package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Literal;
import dev.jera.typed.Binding;
import dev.jera.typed.Definition;
import dev.jera.typed.LoopForm;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;

/** The rules, other than those of consumption, that apply once a definition's types are known. */
final class Validation {
  private final Definition definition;
  private final List<Diagnostic> warnings;

  /** The unknown sizes that have values at this point of evaluation, in the order they got them. */
  private final SequencedSet<Symbol> known = new LinkedHashSet<>();

  private final boolean higherOrder;

  private Validation(Definition definition, List<Diagnostic> warnings) {
    this.definition = definition;
    this.warnings = warnings;
    this.higherOrder =
        definition.parameters().stream()
            .anyMatch(parameter -> Types.isFunctional(parameter.type()));
  }

  static void check(Definition definition, List<Diagnostic> warnings) {
    new Validation(definition, warnings).function(definition.parameters(), definition.body());
  }

  private void function(List<Pattern> parameters, Term body) {
    for (Pattern parameter : parameters) {
      irrefutable(parameter);
      needs(parameter.span(), "this function's parameter", parameter.type());
    }
    apart(body);
  }

  /** A term that may not be evaluated, so that what it reveals is forgotten after it. */
  private void apart(Term term) {
    int before = known.size();
    visit(term);
    forget(before);
  }

  private void forget(int count) {
    while (known.size() > count) {
      known.removeLast();
    }
  }

  private void visit(Term term) {
    switch (term) {
      case Term.Scalar it -> literal(it);
      case Term.Variable it -> variable(it, List.of());
      case Term.Hole it -> needs(it.span(), "this hole", it.type());
      case Term.Array it when it.elements().isEmpty() ->
          needs(it.span(), "this empty array", it.type());
      case Term.Constructor it -> {
        it.payload().forEach(this::visit);
        needs(it.span(), "this constructor", it.type());
      }
      case Term.Coerce it -> {
        visit(it.value());
        needs(it.span(), "this coercion", it.type());
      }
      case Term.Apply it -> {
        (it.infix() ? it.arguments() : it.arguments().reversed()).forEach(this::visit);
        if (it.function() instanceof Term.Variable function) {
          variable(function, it.arguments());
        } else {
          visit(it.function());
        }
      }
      case Term.Lambda it -> function(it.parameters(), it.body());
      case Term.If it -> {
        visit(it.condition());
        apart(it.whenTrue());
        apart(it.whenFalse());
      }
      case Term.Let it -> {
        it.bindings().forEach(this::binding);
        visit(it.body());
      }
      case Term.Loop it -> loop(it);
      case Term.Match it -> match(it);
      case Term.Measure it -> {
        visit(it.value());
        known.addAll(it.sizes());
      }
      case Term.Remember it -> {
        visit(it.value());
        known.add(it.name());
      }
      case Term.Text _,
          Term.Product _,
          Term.Array _,
          Term.Range _,
          Term.Select _,
          Term.Update _,
          Term.Negate _,
          Term.Not _,
          Term.Assert _,
          Term.Attributed _ ->
          Operands.of(term).forEach(this::visit);
    }
  }

  private void binding(Binding binding) {
    switch (binding) {
      case Binding.Value value -> {
        visit(value.value());
        irrefutable(value.pattern());
      }
      case Definition local -> function(local.parameters(), local.body());
    }
  }

  private void loop(Term.Loop loop) {
    visit(loop.initial());
    irrefutable(loop.pattern());
    switch (loop.form()) {
      case LoopForm.Count count -> visit(count.bound());
      case LoopForm.Each each -> {
        visit(each.array());
        irrefutable(each.element());
      }
      case LoopForm.While _ -> {}
    }
    int before = known.size();
    known.addAll(loop.sizes());
    if (loop.form() instanceof LoopForm.While form) {
      apart(form.condition());
    }
    visit(loop.body());
    forget(before);
  }

  private void match(Term.Match match) {
    visit(match.scrutinee());
    String missing = Coverage.unmatched(Lists.map(match.cases(), Term.Case::pattern));
    if (missing != null) {
      throw new Rejection(
          new Diagnostic(
                  Kind.PATTERN, match.scrutinee().span(), "no case matches `" + missing + "`")
              .hint("add a case for it, or end with `case _`"));
    }
    for (Term.Case one : match.cases()) {
      literals(one.pattern());
      apart(one.body());
    }
  }

  private static void irrefutable(Pattern pattern) {
    String missing = Coverage.unmatched(List.of(pattern));
    if (missing != null) {
      throw new Rejection(
          new Diagnostic(
                  Kind.PATTERN,
                  pattern.span(),
                  "this pattern must match every value, but does not match `" + missing + "`")
              .hint("use `match`"));
    }
  }

  private void variable(Term.Variable use, List<Term> arguments) {
    if (use.symbol().equals(definition.symbol())) {
      recursion(use, arguments);
    }
    if (Builtins.overload(use.symbol()) != null) {
      return;
    }
    for (Type type : use.types()) {
      needs(use.span(), "`" + use.symbol() + "`", type);
    }
    for (Term size : use.sizes()) {
      needs(use.span(), "`" + use.symbol() + "`", FreeSymbols.of(size));
    }
    if (Builtins.isEquality(use.symbol())
        && Types.holds(use.types().getFirst(), Type.Array.class::isInstance)) {
      warnings.add(
          new Diagnostic(
                  Kind.WARNING,
                  use.span(),
                  "comparing arrays with `" + use.symbol() + "` is deprecated")
              .hint("compare their elements: `and (map2 (==) xs ys)`"));
    }
  }

  private void needs(Span span, String subject, Type type) {
    needs(span, subject, FreeSymbols.of(type));
  }

  /** The rule of causality: a size must be computed before it is needed. */
  private void needs(Span span, String subject, Set<Symbol> symbols) {
    for (Symbol symbol : symbols) {
      if (symbol instanceof Binder.UnknownSize size && !known.contains(size)) {
        throw new Rejection(
            new Diagnostic(
                    Kind.SIZE,
                    span,
                    subject + " needs the size `" + size + "` before it is computed")
                .note(size.span(), "`" + size + "` is " + size.origin)
                .hint("compute that first, in a `let` of its own"));
      }
    }
  }

  /** Function values are compiled away, which recursion allows only if they never change. */
  private void recursion(Term.Variable use, List<Term> arguments) {
    List<Pattern> parameters = definition.parameters();
    String name = "`" + use.symbol() + "`";
    if (Types.isFunctional(definition.body().type())) {
      throw new Rejection(
          new Diagnostic(
                  Kind.TYPE,
                  use.span(),
                  name + " is recursive, so its result must not be or hold a function")
              .hint("give it more parameters instead"));
    }
    if (higherOrder && arguments.size() < parameters.size()) {
      throw new Rejection(
          Kind.TYPE,
          use.span(),
          name
              + " takes a function, so it must be given all "
              + parameters.size()
              + " arguments where it uses itself");
    }
    for (int i = 0; higherOrder && i < parameters.size(); i++) {
      if (!passesOn(parameters.get(i), arguments.get(i))) {
        throw new Rejection(
            new Diagnostic(
                    Kind.TYPE,
                    arguments.get(i).span(),
                    "a recursive call of "
                        + name
                        + " must pass on its function parameters unchanged")
                .note(parameters.get(i).span(), "the argument must be this parameter"));
      }
    }
  }

  private static boolean passesOn(Pattern parameter, Term argument) {
    if (!Types.isFunctional(parameter.type())) {
      return true;
    }
    if (parameter instanceof Pattern.Product product && argument instanceof Term.Product fields) {
      return product.fields().entrySet().stream()
          .allMatch(
              field ->
                  passesOn(
                      field.getValue(),
                      Objects.requireNonNull(fields.fields().get(field.getKey()))));
    }
    return parameter instanceof Pattern.Variable variable
        && argument instanceof Term.Variable use
        && use.symbol().equals(variable.symbol());
  }

  private static void literals(Pattern pattern) {
    if (pattern instanceof Pattern.Scalar scalar) {
      literal(scalar.value());
    }
    Coverage.parts(pattern).forEach(Validation::literals);
  }

  /** A literal without a suffix must fit the type that it is inferred to have. */
  private static void literal(Term.Scalar scalar) {
    Primitive type = ((Type.Scalar) scalar.type()).primitive();
    boolean fits =
        switch (scalar.literal()) {
          case Literal.Truth _ -> true;
          case Literal.Fractional number ->
              number.suffix() != null || Double.isFinite(scalar.constant().asDouble());
          case Literal.Whole number ->
              number.suffix() != null
                  || type.isFloat()
                  || (type.isSigned()
                      ? number.value().bitLength() < type.bits()
                      : number.value().signum() >= 0 && number.value().bitLength() <= type.bits());
        };
    if (!fits) {
      throw new Rejection(
          Kind.TYPE,
          scalar.span(),
          "the literal `"
              + TypePrinter.written(scalar.span())
              + "` is out of range for `"
              + type
              + "`");
    }
  }
}
