package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.syntax.Declaration;
import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Infers the types in one global definition, trying again where that may help. */
final class Attempts {
  /** The map says how each value that the definition uses is declared. */
  record Outcome(
      Definition definition, List<Diagnostic> warnings, Map<Symbol, Member.Value> used) {}

  private final Symbol symbol;
  private final Declaration.Value declaration;
  private final boolean mayRecurse;
  private final Scope scope;

  private Attempts(Declaration.Value declaration, boolean mayRecurse, Scope scope) {
    this.symbol =
        new Symbol(
            declaration.definition().name(), Symbol.Kind.GLOBAL, declaration.definition().span());
    this.declaration = declaration;
    this.mayRecurse = mayRecurse;
    this.scope = scope;
  }

  static Outcome infer(Declaration.Value declaration, Scope scope, Consumer<Diagnostic> warnings) {
    Outcome outcome;
    try {
      outcome = new Attempts(declaration, true, scope).best();
    } catch (Rejection rejection) {
      outcome = withoutRecursion(declaration, scope, rejection);
    }
    outcome.warnings.forEach(warnings);
    return outcome;
  }

  /**
   * Before the language had recursion, a function's name in its own body meant the function that it
   * shadows, and published libraries rely on that. It still does, where recursion is ill typed.
   */
  private static Outcome withoutRecursion(
      Declaration.Value declaration, Scope scope, Rejection asRecursive) {
    String name = declaration.definition().name();
    if (scope.findTerm(name) == null) {
      throw asRecursive;
    }
    Outcome outcome;
    try {
      outcome = new Attempts(declaration, false, scope).best();
    } catch (Rejection rejection) {
      throw rejection.diagnostic().span().start() > asRecursive.diagnostic().span().start()
          ? rejection
          : asRecursive;
    }
    outcome.warnings.add(
        new Diagnostic(
                Kind.WARNING,
                declaration.definition().span(),
                "`"
                    + name
                    + "` would be ill typed if it were recursive, so in its body the name means the"
                    + " `"
                    + name
                    + "` that it shadows")
            .hint("bind the outer one to another name, and use that"));
    return outcome;
  }

  /** See Note [Second attempts]. */
  private Outcome best() {
    var first = new Inference();
    Outcome outcome;
    try {
      outcome = attempt(first);
    } catch (Rejection rejection) {
      if (!first.hasDoubts()) {
        throw rejection;
      }
      Inference structure = Inference.ignoringSizes();
      structure.functions.global(symbol, declaration, mayRecurse, scope);
      return attempt(structure.seeded());
    }
    try {
      return first.doubtsMatter() ? attempt(first.seeded()) : outcome;
    } catch (Rejection _) {
      return outcome;
    }
  }

  private Outcome attempt(Inference inference) {
    Definition definition =
        Finisher.finish(inference.functions.global(symbol, declaration, mayRecurse, scope));
    Validation.check(definition, inference.warnings);
    for (Binder.Local local : inference.locals) {
      if (!local.used && !local.name().startsWith("_")) {
        inference.warnings.add(
            new Diagnostic(Kind.WARNING, local.span(), "unused variable `" + local + "`")
                .hint("if that is meant, call it `_" + local + "`"));
      }
    }
    return new Outcome(definition, inference.warnings, inference.calls.used);
  }
}
