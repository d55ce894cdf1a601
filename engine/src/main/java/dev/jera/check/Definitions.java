package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Declaration;
import dev.jera.syntax.Lifting;
import dev.jera.syntax.Specification;
import dev.jera.syntax.TypeExpression;
import dev.jera.syntax.TypeParameter;
import dev.jera.typed.Binding;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks the declarations that hold no modules: values, type abbreviations and their specs. */
final class Definitions {
  /** A checked value, and the definitions that compute it and the sizes in its type. */
  record Checked(Member.Value value, List<Definition> definitions) {}

  private Definitions() {}

  static Checked value(Declaration.Value declaration, Scope scope, Consumer<Diagnostic> warnings) {
    Attempts.Outcome inferred = Attempts.infer(declaration, scope, warnings);
    FunctionConsumption.Result result =
        FunctionConsumption.check(inferred.definition(), inferred.used());
    Definition definition = result.definition();
    if (definition.type() instanceof Type.Exists exists && definition.typeParameters().isEmpty()) {
      return withGlobalSizes(definition, exists);
    }
    return new Checked(
        Member.Value.of(definition).returningGlobal(result.returnsGlobal()), List.of(definition));
  }

  /** A constant has the same sizes at each use, so each of its unknown sizes is a constant too. */
  private static Checked withGlobalSizes(Definition constant, Type.Exists type) {
    Symbol symbol = constant.symbol();
    Span span = symbol.span();
    if (!constant.sizeParameters().isEmpty()) {
      throw new Rejection(
          new Diagnostic(
                  Kind.SIZE,
                  span,
                  "the constant `"
                      + symbol
                      + "` has both size parameters and unknown sizes, in "
                      + TypePrinter.quote(type))
              .hint("make it a function, with a parameter `()`"));
    }
    Term measured = new Term.Measure(new Term.Variable(span, symbol, type.body()), type.sizes());
    List<Binding> bindings =
        List.of(
            new Binding.Value(
                List.of(), new Pattern.Wildcard(span, type.body(), Uniqueness.NONE), measured));
    List<Definition> sizes =
        Lists.map(
            type.sizes(),
            size ->
                new Definition(
                    new Symbol(symbol + "$" + size, Symbol.Kind.GLOBAL, span),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    new Term.Let(span, bindings, Sizes.of(size), Type.I64),
                    null,
                    Type.I64));
    Type known =
        Substitution.sizes(
            type.sizes(), Lists.map(sizes, size -> Sizes.of(size.symbol())), type.body());
    return new Checked(new Member.Value(symbol, known), Lists.concat(List.of(constant), sizes));
  }

  /** A type abbreviation. With a null lifting, it is as lifted as its definition needs. */
  static Abbreviation abbreviation(
      Span span,
      String name,
      @Nullable Lifting declared,
      List<TypeParameter> written,
      TypeExpression definition,
      Scope outer) {
    var inference = new Inference();
    Scope scope = outer.nested();
    List<Symbol> parameters = inference.types.parameters(written, scope, new Names("parameter"));
    TypeResolver.Written body = inference.types.resolve(definition, scope);
    Type type = new Finisher().type(body.type());
    FunctionChecker.requireUsed(Abbreviation.sizesAmong(parameters), type);
    List<Symbol> anonymous = body.anonymous();
    anonymous.forEach(size -> TypeResolver.requireWitness(type, size, "this anonymous size"));
    Lifting needed =
        !anonymous.isEmpty() && body.lifting() == Lifting.UNLIFTED
            ? Lifting.SIZE_LIFTED
            : body.lifting();
    if (declared != null && needed.compareTo(declared) > 0) {
      throw new Rejection(
          new Diagnostic(
                  Kind.TYPE,
                  span,
                  "the type `"
                      + name
                      + "` "
                      + (needed == Lifting.LIFTED ? "may hold a function" : "has existential sizes")
                      + ", but is not declared so")
              .hint("declare it with `" + keyword(needed) + "`"));
    }
    return new Abbreviation(
        declared == null ? needed : declared, parameters, Types.exists(anonymous, type));
  }

  static String keyword(Lifting lifting) {
    return switch (lifting) {
      case UNLIFTED -> "type";
      case SIZE_LIFTED -> "type~";
      case LIFTED -> "type^";
    };
  }

  static List<Symbol> parameters(List<TypeParameter> written, Scope outer) {
    return new Inference().types.parameters(written, outer.nested(), new Names("parameter"));
  }

  /** What a {@code val} asks for. */
  static Member.Value specification(
      Specification.Value specification, Symbol.Kind kind, Scope outer) {
    var inference = new Inference();
    Scope scope = outer.nested();
    List<Symbol> parameters =
        inference.types.parameters(specification.parameters(), scope, new Names("parameter"));
    TypeResolver.Written written = inference.types.resolve(specification.type(), scope);
    if (!written.anonymous().isEmpty()) {
      throw new Rejection(
          new Diagnostic(
                  Kind.SIZE,
                  written.anonymous().getFirst().span(),
                  "in a `val`, only a function's result may have anonymous sizes")
              .hint(
                  "name the size with a parameter: `val " + specification.name() + " [n] : ...`"));
    }
    return new Member.Value(
        new Symbol(specification.name(), kind, specification.span()),
        Abbreviation.typesAmong(parameters),
        Abbreviation.sizesAmong(parameters),
        new Finisher().type(written.type()));
  }
}
