package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Attribute;
import dev.jera.syntax.Declaration;
import dev.jera.syntax.Expression;
import dev.jera.syntax.QualifiedName;
import dev.jera.typed.Binding;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks definitions, lambdas and sections, and gives them their function types. */
final class FunctionChecker {
  private final Inference inference;

  /** The global function being checked, if it may use itself, and those uses. */
  private @Nullable Symbol self;

  private final List<Term.Variable> recursiveUses = new ArrayList<>();

  FunctionChecker(Inference inference) {
    this.inference = inference;
  }

  void noteUse(Term.Variable use) {
    if (use.symbol().equals(self)) {
      recursiveUses.add(use);
    }
  }

  Definition global(Symbol symbol, Declaration.Value declaration, boolean mayRecurse, Scope scope) {
    self = mayRecurse ? symbol : null;
    return definition(symbol, declaration.attributes(), declaration.definition(), scope);
  }

  /** Checks a local function and binds it in the scope. */
  Definition local(dev.jera.syntax.Binding.Definition written, Scope scope) {
    new Names("function").add(written.name(), written.span());
    var symbol = new Binder.Local(written.name(), written.span(), 0);
    Definition definition = definition(symbol, List.of(), written, scope);
    definition.parameters().forEach(parameter -> inference.doubt(parameter.type()));
    inference.doubt(definition.body().type());
    inference.patterns.declare(symbol, definition.type(), scope);
    scope.own().terms().put(written.name(), Member.Value.of(definition));
    return definition;
  }

  private Definition definition(
      Symbol symbol,
      List<Attribute> attributes,
      dev.jera.syntax.Binding.Definition written,
      Scope outer) {
    Variables variables = inference.variables;
    boolean global = symbol.kind() == Symbol.Kind.GLOBAL;
    int start = variables.mark();
    Scope withSelf = outer.nested();
    Scope scope = withSelf.nested();
    var names = new Names("parameter");
    List<Symbol> declared = inference.types.parameters(written.typeParameters(), scope, names);
    List<Symbol> sizes = Abbreviation.sizesAmong(declared);
    int mark = variables.mark();
    List<Pattern> parameters =
        Lists.map(
            written.parameters(),
            parameter -> inference.patterns.bind(parameter, null, scope, names));
    TypeResolver.Written result =
        written.result() == null ? null : inference.types.resolve(written.result(), scope);
    Uniqueness fresh = result == null ? null : result.marks();
    Type guessed = null;
    if (symbol.equals(self) && !parameters.isEmpty()) {
      Type assumed;
      if (result == null) {
        guessed = inference.guess(written, written.span());
        var hidden = new ArrayList<Symbol>();
        assumed =
            Types.mapSizes(
                guessed,
                _ -> Sizes.of(inference.unknown(written.span(), "a size of the result", hidden)));
        assumed = Types.exists(hidden, assumed);
      } else {
        assumed =
            Types.exists(
                result.existential(),
                variables.loosen(
                    result.open(),
                    result.type(),
                    written.span(),
                    "an anonymous size of the result"));
      }
      withSelf
          .own()
          .terms()
          .put(
              written.name(),
              new Member.Value(symbol, List.of(), sizes, arrows(parameters, assumed, fresh)));
    }
    Term body = inference.expressions.check(written.body(), scope);
    Type type = close(written.span(), parameters, result, body, mark);
    if (global) {
      checkRecursiveUses(sizes, type, guessed);
    }
    if (inference.unifier.comparesSizes()) {
      requireUsed(sizes, type);
    }
    var types = new ArrayList<>(Abbreviation.typesAmong(declared));
    var allSizes = new ArrayList<>(sizes);
    generalise(type, start, global, types, allSizes);
    return new Definition(symbol, attributes, types, allSizes, parameters, body, fresh, type);
  }

  /** The function's type was assumed before its body was checked; it must be what was assumed. */
  private void checkRecursiveUses(List<Symbol> sizes, Type type, @Nullable Type guessed) {
    if (guessed != null && !recursiveUses.isEmpty()) {
      inference.doubt(() -> !Types.sizes(guessed).isEmpty());
    }
    for (Term.Variable use : recursiveUses) {
      inference.expect(
          use.span(),
          "`" + use.symbol() + "`, as it uses itself,",
          use.type(),
          Substitution.sizes(sizes, use.sizes(), type));
    }
  }

  static void requireUsed(List<Symbol> sizes, Type type) {
    Set<Symbol> mentioned = sizes.isEmpty() ? Set.of() : FreeSymbols.of(type);
    for (Symbol size : sizes) {
      if (!mentioned.contains(size)) {
        throw new Rejection(
            new Diagnostic(
                    Kind.SIZE,
                    size.span(),
                    "the size parameter `"
                        + size
                        + "` is not used in the type, so nothing gives it a value")
                .hint("use it as a size, or make it an ordinary parameter `(" + size + ": i64)`"));
      }
    }
  }

  /** Makes parameters of the variables in a function's type: of sizes, and if global, of types. */
  private void generalise(
      Type type, int start, boolean global, List<Symbol> types, List<Symbol> sizes) {
    for (Symbol symbol : FreeSymbols.of(type)) {
      if (symbol instanceof Binder.SizeVariable size && size.birth > start) {
        sizes.add(new Binder.Local(size.name(), size.span(), inference.variables.tick()));
        size.solution = Sizes.of(sizes.getLast());
      } else if (global && symbol instanceof Binder.TypeVariable variable) {
        if (variable.shape instanceof Binder.OneOf one) {
          inference.warnings.add(
              new Diagnostic(
                      Kind.WARNING,
                      one.span(),
                      "the type of this is ambiguous, so it is taken to be `"
                          + one.overload().fallback()
                          + "`")
                  .hint("write the type that you mean"));
        } else if (variable.shape == null && variable.compared == null) {
          types.add(
              new Binder.TypeName(
                  variable.name(),
                  Symbol.Kind.LOCAL,
                  variable.span(),
                  0,
                  variable.restriction.lifting()));
          variable.solution = new Type.Named(types.getLast());
        }
      }
    }
  }

  Term lambda(Expression.Lambda lambda, Scope outer) {
    int mark = inference.variables.mark();
    Scope scope = outer.nested();
    var names = new Names("parameter");
    List<Pattern> parameters =
        Lists.map(
            lambda.parameters(),
            parameter -> inference.patterns.bind(parameter, null, scope, names));
    TypeResolver.Written result =
        lambda.result() == null ? null : inference.types.resolve(lambda.result(), scope);
    Term body = inference.expressions.check(lambda.body(), scope);
    return new Term.Lambda(
        lambda.span(),
        parameters,
        body,
        result == null ? null : result.marks(),
        close(lambda.span(), parameters, result, body, mark));
  }

  /** {@code (operand op)} or {@code (op operand)}. The operand is evaluated once. */
  Term section(Span span, QualifiedName name, Expression written, boolean left, Scope scope) {
    int start = inference.variables.mark();
    Term operand = inference.expressions.check(written, scope);
    var bindings = new ArrayList<Binding>();
    if (!(operand instanceof Term.Variable || operand instanceof Term.Scalar)) {
      var held = new Binder.Local("operand", operand.span(), inference.variables.tick());
      bindings.add(
          LetChecker.define(
              new Pattern.Variable(operand.span(), held, operand.type(), Uniqueness.NONE),
              operand));
      operand = new Term.Variable(operand.span(), held, operand.type());
    }
    int mark = inference.variables.mark();
    Term.Variable argument = argument(name, span);
    Term operator = inference.calls.variable(name, scope);
    Term body =
        inference.calls.apply(
            span, operator, left ? List.of(operand, argument) : List.of(argument, operand), true);
    List<Type.Function> arrows = Types.arrows(operator.type());
    List<Pattern> parameters =
        List.of(
            new Pattern.Variable(
                span, argument.symbol(), argument.type(), arrows.get(left ? 1 : 0).consumed()));
    var type = (Type.Function) close(span, parameters, null, body, mark);
    // The sizes that computing the operand reveals are not known outside the section.
    Type result =
        Existentials.hideWherePossible(
            type.result(),
            symbol ->
                symbol instanceof Binder.UnknownSize
                    && Binder.bornAfter(symbol, start)
                    && !FreeSymbols.of(type.parameter()).contains(symbol));
    Term lambda =
        new Term.Lambda(
            span, parameters, body, null, Types.withResult(type, result, arrows.get(1).fresh()));
    return bindings.isEmpty() ? lambda : inference.lets.close(span, bindings, lambda, start);
  }

  Term section(Expression.PathSection section, Scope scope) {
    Span span = section.span();
    int mark = inference.variables.mark();
    Term.Variable argument = argument(section, span);
    Term body = argument;
    for (dev.jera.syntax.Selector step : section.path()) {
      body = inference.selections.select(body, step, scope);
    }
    List<Pattern> parameters =
        List.of(new Pattern.Variable(span, argument.symbol(), argument.type(), Uniqueness.NONE));
    return new Term.Lambda(span, parameters, body, null, close(span, parameters, null, body, mark));
  }

  private Term.Variable argument(Object node, Span span) {
    Type type = inference.guess(node, span);
    return new Term.Variable(span, new Binder.Local("x", span, inference.variables.tick()), type);
  }

  /** The type of a function whose parameters were bound after a mark. */
  private Type close(
      Span span,
      List<Pattern> parameters,
      TypeResolver.@Nullable Written written,
      Term body,
      int mark) {
    Type result = body.type();
    if (written != null) {
      result = inference.types.inferable(written);
      try {
        inference.unifier.fit(result, body.type());
      } catch (Mismatch mismatch) {
        throw mismatch
            .note(written.span(), "the type is declared here")
            .reject(
                Operands.last(body),
                parameters.isEmpty() ? "the value" : "the result",
                result,
                body.type());
      }
    }
    Uniqueness fresh = written == null ? null : written.marks();
    if (!inference.unifier.comparesSizes()) {
      return arrows(parameters, result, fresh);
    }
    var named = new HashSet<Symbol>();
    Predicate<Symbol> hidden =
        symbol -> Binder.isValueBornAfter(symbol, mark) && !named.contains(symbol);
    for (Pattern parameter : parameters) {
      requireVisible(parameter.span(), "this parameter", parameter.type(), hidden);
      if (parameter instanceof Pattern.Variable variable) {
        named.add(variable.symbol());
      }
    }
    if (written != null) {
      requireVisible(span, "the result", Types.exists(written.anonymous(), written.type()), hidden);
    }
    try {
      return arrows(parameters, Existentials.hide(result, hidden), fresh);
    } catch (Mismatch mismatch) {
      throw mismatch.reject(span, "this function has no type");
    }
  }

  private static void requireVisible(
      Span span, String subject, Type type, Predicate<Symbol> hidden) {
    for (Symbol size : FreeSymbols.of(type)) {
      if (hidden.test(size)) {
        var diagnostic =
            new Diagnostic(
                Kind.SIZE,
                span,
                "the type of "
                    + subject
                    + ", "
                    + TypePrinter.quote(type)
                    + ", depends on `"
                    + size
                    + "`, which a caller cannot know");
        throw new Rejection(
            size instanceof Binder.UnknownSize unknown
                ? diagnostic
                    .note(size.span(), "`" + size + "` is " + unknown.origin)
                    .hint("coerce the parameter to that size with `:>` where it is used")
                : diagnostic
                    .note(size.span(), "`" + size + "` is only part of a parameter")
                    .hint("make it a parameter of its own"));
      }
    }
  }

  private static Type arrows(List<Pattern> parameters, Type result, @Nullable Uniqueness fresh) {
    Type type = result;
    Uniqueness marks = fresh == null ? Uniqueness.NONE : fresh;
    Set<Symbol> mentioned = new HashSet<>(FreeSymbols.of(result));
    for (Pattern parameter : parameters.reversed()) {
      Symbol name =
          parameter instanceof Pattern.Variable variable && mentioned.contains(variable.symbol())
              ? variable.symbol()
              : null;
      type = new Type.Function(name, parameter.type(), consumed(parameter), type, marks);
      mentioned.addAll(FreeSymbols.of(parameter.type()));
      marks = Uniqueness.NONE;
    }
    return type;
  }

  private static Uniqueness consumed(Pattern pattern) {
    return switch (pattern) {
      case Pattern.Variable variable -> variable.consumed();
      case Pattern.Wildcard wildcard -> wildcard.consumed();
      case Pattern.Scalar _ -> Uniqueness.NONE;
      case Pattern.Product product -> {
        var fields = new HashMap<String, Uniqueness>();
        product.fields().forEach((name, field) -> fields.put(name, consumed(field)));
        yield Uniqueness.of(fields);
      }
      case Pattern.Constructor constructor ->
          constructor.payload().stream().anyMatch(part -> consumed(part).any())
              ? Uniqueness.ALL
              : Uniqueness.NONE;
    };
  }
}
