package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that a module has a module type, and binds the type's symbols to what the module has. */
final class Matching {
  private final Span span;
  private final List<Step> steps;

  /** Turns the module type's abstract types and constants into the module's own. */
  private final Substitution meaning = new Substitution();

  private Matching(Span span, List<Step> steps) {
    this.span = span;
    this.steps = steps;
  }

  /** Adds the steps that bind the signature's symbols, and gives what those stand for. */
  static Substitution match(
      Span span, Signature signature, Member.Module module, List<Step> steps) {
    var matching = new Matching(span, steps);
    signature
        .bound()
        .forEach((symbol, path) -> matching.identify(symbol, path, signature.module(), module));
    matching.compare("", signature.module(), module);
    return matching.meaning;
  }

  /** Applies a parametric module. The result's abstract types are named after {@code owner}. */
  static Signature apply(
      Span span, Member.Functor functor, Member.Module argument, String owner, List<Step> steps) {
    var binding = new ArrayList<Step>();
    Substitution substitution = match(span, functor.parameter(), argument, binding);
    var results = new LinkedHashMap<Symbol, Symbol>();
    var bound = new LinkedHashMap<Symbol, List<String>>();
    for (Symbol symbol :
        Lists.concat(functor.parameter().bound().keySet(), functor.result().bound().keySet())) {
      if (!substitution.types.containsKey(symbol) && !substitution.names.containsKey(symbol)) {
        Symbol copy =
            Signature.copy(
                symbol,
                Signature.qualify(owner, symbol.name().substring(symbol.name().indexOf('.') + 1)));
        substitution.names.put(symbol, copy);
        results.put(symbol, copy);
        bound.put(copy, List.of());
      }
    }
    ModuleLinker.requireFew(results.size(), span);
    steps.add(new Step.Apply(functor.symbol(), binding, results));
    return new Signature(bound, functor.result().module().rewrite(substitution));
  }

  /** Finds what one of the signature's symbols stands for, if types may mention it. */
  private void identify(
      Symbol symbol, List<String> path, Member.Module wanted, Member.Module given) {
    if (path.isEmpty()) {
      return;
    }
    Member.Structure specified = enclosing(wanted, path);
    Member.Structure actual = enclosing(given, path);
    if (specified == null || actual == null) {
      return;
    }
    String name = String.join(".", path);
    if (symbol instanceof Binder.TypeName type) {
      Abbreviation definition =
          type(
              name,
              Objects.requireNonNull(specified.types().get(path.getLast())),
              actual.types().get(path.getLast()));
      requireLifting(name, type, definition);
      for (Symbol size : Abbreviation.sizesAmong(definition.parameters())) {
        TypeResolver.requireWitness(
            definition.body(),
            size,
            "`" + name + "` is made abstract, but its size parameter `" + size + "`");
      }
      meaning.types.put(symbol, definition);
      steps.add(new Step.Reveal(symbol, definition));
    } else if (actual.terms().get(path.getLast()) instanceof Member.Value value
        && value.isMonomorphic()
        && specified.terms().get(path.getLast()) instanceof Member.Value specification
        && specification.isMonomorphic()) {
      meaning.names.put(symbol, value.symbol());
    }
  }

  private static Member.@Nullable Structure enclosing(Member.Module module, List<String> path) {
    Member member = module;
    for (String name : path.subList(0, path.size() - 1)) {
      member = member instanceof Member.Structure structure ? structure.terms().get(name) : null;
    }
    return member instanceof Member.Structure structure ? structure : null;
  }

  private Abbreviation type(String name, Abbreviation wanted, @Nullable Abbreviation given) {
    if (given == null) {
      throw refusal("it has no type `" + name + "`");
    }
    if (!sameParameters(wanted, given)) {
      throw refusal("its type `" + name + "` has other parameters than the module type gives it");
    }
    return given;
  }

  /** Whether a definition takes every argument that a declaration does. */
  static boolean sameParameters(Abbreviation wanted, Abbreviation given) {
    return wanted.parameters().size() == given.parameters().size()
        && !Lists.zip(
                wanted.parameters(),
                given.parameters(),
                (left, right) ->
                    left instanceof Binder.TypeName declared
                        ? right instanceof Binder.TypeName defined
                            && declared.lifting.compareTo(defined.lifting) <= 0
                        : !(right instanceof Binder.TypeName))
            .contains(false);
  }

  private void requireLifting(String name, Binder.TypeName wanted, Abbreviation given) {
    // A refinement may have made a function of a type that is declared without `^`.
    Lifting lifting =
        Types.holds(given.body(), Type.Function.class::isInstance)
            ? Lifting.LIFTED
            : given.lifting();
    if (lifting.compareTo(wanted.lifting) > 0) {
      throw new Rejection(
          new Diagnostic(
                  Kind.MODULE,
                  span,
                  "`"
                      + name
                      + "` is defined as a `"
                      + Definitions.keyword(lifting)
                      + "`, but the module type allows only a `"
                      + Definitions.keyword(wanted.lifting)
                      + "`")
              .note(wanted.span(), "it is specified here"));
    }
  }

  private void compare(String name, Member wanted, @Nullable Member given) {
    switch (wanted) {
      case Member.Value value when given instanceof Member.Value actual ->
          value(name, value, actual);
      case Member.Structure structure when given instanceof Member.Structure actual -> {
        structure
            .types()
            .forEach(
                (member, type) ->
                    sameType(Signature.qualify(name, member), type, actual.types().get(member)));
        structure
            .terms()
            .forEach(
                (member, term) ->
                    compare(Signature.qualify(name, member), term, actual.terms().get(member)));
      }
      case Member.Functor functor when given instanceof Member.Functor actual -> {
        var body = new ArrayList<Step>();
        Signature result =
            apply(span, actual, functor.parameter().module().rewrite(meaning), "", body);
        match(span, functor.result().rewrite(meaning), result.module(), body);
        steps.add(new Step.Abstract(functor.symbol(), body));
      }
      case Member.Value _, Member.Module _ ->
          throw refusal(
              given == null
                  ? "it has no " + sort(wanted) + " `" + name + "`"
                  : (name.isEmpty() ? "it" : "`" + name + "`")
                      + " is a "
                      + sort(given)
                      + ", not a "
                      + sort(wanted));
    }
  }

  private static String sort(Member member) {
    return switch (member) {
      case Member.Value _ -> "value";
      case Member.Structure _ -> "plain module";
      case Member.Functor _ -> "parametric module";
    };
  }

  private void sameType(String name, Abbreviation wanted, @Nullable Abbreviation given) {
    Type actual = type(name, wanted, given).apply(wanted.parameters());
    Type expected = meaning.type(wanted.body());
    var ageless = new Substitution();
    Abbreviation.sizesAmong(wanted.parameters())
        .forEach(size -> ageless.names.put(size, Signature.copy(size, "")));
    try {
      var unifier = new Inference().unifier;
      unifier.fit(ageless.type(expected), ageless.type(actual));
      unifier.fit(ageless.type(actual), ageless.type(expected));
    } catch (Mismatch _) {
      throw refusal(
          "its type `"
              + name
              + "` is "
              + TypePrinter.quote(actual)
              + ", where "
              + TypePrinter.quote(expected)
              + " is specified");
    }
  }

  private void value(String name, Member.Value wanted, Member.Value given) {
    // The specification's parameters are made older than any variable. See Note [Births].
    var ageless = new Substitution();
    Lists.concat(wanted.typeParameters(), wanted.sizeParameters())
        .forEach(
            parameter -> ageless.names.put(parameter, Signature.copy(parameter, parameter.name())));
    Type type = meaning.type(ageless.type(wanted.type()));
    if (Types.holds(type, Type.Exists.class::isInstance)) {
      throw refusal(
          "the constant `"
              + name
              + "` would have the existential type "
              + TypePrinter.quote(type)
              + "; make it a function");
    }
    Type expected = Existentials.openParameters(type, size -> Sizes.of(Signature.copy(size, "")));
    boolean isOfPrelude = wanted.symbol().span().source().isBuiltIn();
    var inference = new Inference();
    Term.Variable use = inference.calls.instantiate(span, given);
    try {
      inference.unifier.fit(isOfPrelude ? withoutFreshness(expected) : expected, use.type());
    } catch (Mismatch mismatch) {
      throw mismatch
          .note(wanted.symbol().span(), "it is specified here")
          .note(given.symbol().span(), "and defined here")
          .reject(span, "the module's `" + name + "`", expected, use.type());
    }
    // A size that the specification hides and nothing decides is that of an absent payload.
    for (Term size : use.sizes()) {
      if (Sizes.unsolved(size) != null) {
        inference.unifier.equate(size, Sizes.constant(span, 0));
      }
    }
    if (wanted.isMonomorphic() && given.isMonomorphic()) {
      steps.add(new Step.Alias(wanted.symbol(), given.symbol()));
    } else {
      steps.add(
          new Step.Define(
              new Definition(
                  wanted.symbol(),
                  List.of(),
                  Lists.map(wanted.typeParameters(), ageless::rename),
                  Lists.map(wanted.sizeParameters(), ageless::rename),
                  List.of(),
                  new Finisher().term(use),
                  null,
                  type)));
    }
  }

  /**
   * The prelude's module types promise fresh results, which modules for Futhark 0.27 do not
   * declare. If one is not fresh, the pass that inserts copies protects what it shares.
   */
  private static Type withoutFreshness(Type type) {
    return type instanceof Type.Function function
        ? Types.withResult(function, withoutFreshness(function.result()), Uniqueness.NONE)
        : type;
  }

  private Rejection refusal(String reason) {
    return new Rejection(
        Kind.MODULE, span, "this module does not match its module type: " + reason);
  }
}
