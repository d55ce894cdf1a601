package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.ModuleTypeExpression;
import dev.jera.syntax.QualifiedName;
import dev.jera.syntax.Specification;
import dev.jera.typed.Symbol;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Gives the meaning of module types. Each result binds symbols of its own. */
final class SignatureChecker {
  private final Symbol.Kind kind;
  private final Consumer<Diagnostic> warnings;

  /** The specified values and types are symbols of the given kind. */
  SignatureChecker(Symbol.Kind kind, Consumer<Diagnostic> warnings) {
    this.kind = kind;
    this.warnings = warnings;
  }

  /** A module type, whose abstract types are named as members of {@code owner}. */
  Signature check(ModuleTypeExpression expression, String owner, Scope scope) {
    return switch (expression) {
      case ModuleTypeExpression.Named named -> scope.signature(named.name()).instantiate(owner);
      case ModuleTypeExpression.Specifications specifications ->
          specifications(specifications.specifications(), owner, scope);
      case ModuleTypeExpression.Refinement refinement ->
          refine(check(refinement.base(), owner, scope), refinement, scope);
      case ModuleTypeExpression.Arrow arrow -> {
        Signature parameter =
            check(arrow.parameter(), Objects.requireNonNullElse(arrow.name(), ""), scope);
        Scope inner = scope.nested();
        if (arrow.name() != null) {
          inner.own().terms().put(arrow.name(), parameter.module());
        }
        var symbol = new Symbol(owner, kind, arrow.span());
        var bound = new LinkedHashMap<Symbol, List<String>>();
        bound.put(symbol, List.of());
        yield new Signature(
            bound, new Member.Functor(symbol, parameter, check(arrow.result(), owner, inner)));
      }
    };
  }

  private Signature specifications(List<Specification> specifications, String owner, Scope outer) {
    Scope scope = outer.nested();
    Member.Structure own = scope.own();
    var bound = new LinkedHashMap<Symbol, List<String>>();
    var terms = new Names("specification of");
    var types = new Names("specification of the type");
    for (Specification specification : specifications) {
      Span span = specification.span();
      switch (specification) {
        case Specification.Value it -> {
          terms.add(it.name(), span);
          Member.Value value = Definitions.specification(it, kind, scope);
          bound.put(value.symbol(), List.of(it.name()));
          own.terms().put(it.name(), value);
        }
        case Specification.TypeName it -> {
          types.add(it.name(), span);
          if (it.definition() != null) {
            own.types()
                .put(
                    it.name(),
                    Definitions.abbreviation(
                        span, it.name(), it.lifting(), it.parameters(), it.definition(), scope));
          } else {
            var symbol =
                new Binder.TypeName(
                    Signature.qualify(owner, it.name()), kind, span, 0, it.lifting());
            bound.put(symbol, List.of(it.name()));
            own.types()
                .put(
                    it.name(),
                    Abbreviation.opaque(symbol, Definitions.parameters(it.parameters(), scope)));
          }
        }
        case Specification.Submodule it -> {
          terms.add(it.name(), span);
          Signature inner = check(it.type(), Signature.qualify(owner, it.name()), scope);
          inner
              .bound()
              .forEach((symbol, path) -> bound.put(symbol, Lists.concat(List.of(it.name()), path)));
          own.terms().put(it.name(), inner.module());
        }
        case Specification.Include it -> {
          Signature included = check(it.type(), owner, scope);
          if (!(included.module() instanceof Member.Structure structure)) {
            throw new Rejection(
                Kind.MODULE, span, "the type of a parametric module cannot be included");
          }
          for (String name : Lists.filter(structure.types().keySet(), own.types()::containsKey)) {
            warnings.accept(
                new Diagnostic(
                    Kind.WARNING, span, "this inclusion shadows the type `" + name + "`"));
          }
          bound.putAll(included.bound());
          own.include(structure);
        }
      }
    }
    return new Signature(bound, own);
  }

  private static Signature refine(
      Signature base, ModuleTypeExpression.Refinement refinement, Scope scope) {
    QualifiedName name = refinement.name();
    List<String> path = Lists.concat(name.qualifiers(), List.of(name.name()));
    Abbreviation old =
        base.module() instanceof Member.Structure structure
            ? new Scope(null, structure).type(name)
            : null;
    if (old == null
        || !(old.body() instanceof Type.Named named)
        || !base.bound().containsKey(named.symbol())) {
      throw new Rejection(
          Kind.MODULE,
          name.span(),
          "`" + name + "` is not an abstract type of this module type, so `with` cannot define it");
    }
    Abbreviation definition =
        Definitions.abbreviation(
            name.span(),
            name.name(),
            null,
            refinement.parameters(),
            refinement.definition(),
            scope);
    if (!Matching.sameParameters(old, definition)) {
      throw new Rejection(
          new Diagnostic(
                  Kind.MODULE,
                  name.span(),
                  "`with` must give `" + name + "` the parameters that it is declared with")
              .note(named.symbol().span(), "it is declared here"));
    }

    var substitution = new Substitution();
    var bound = new LinkedHashMap<>(base.bound());
    base.bound()
        .forEach(
            (symbol, its) -> {
              if (symbol.equals(named.symbol())
                  || (symbol instanceof Binder.TypeName && its.equals(path))) {
                substitution.types.put(symbol, definition);
                bound.remove(symbol);
              }
            });
    return new Signature(bound, base.module().rewrite(substitution));
  }
}
