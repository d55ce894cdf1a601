package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.syntax.Declaration;
import dev.jera.syntax.ModuleExpression;
import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** Checks the declarations of one file, or of the body of one parametric module. */
final class ModuleChecker {
  /** A global that the host may call. */
  record Entry(Declaration.Value declaration, Member.Value value) {}

  /** Gives the module in the file that an import names. */
  interface Imports {
    Member.Structure resolve(ModuleExpression.Import from);
  }

  private final Imports imports;
  private final Consumer<Diagnostic> warnings;
  private final SignatureChecker signatures;
  private final List<Step> steps;

  /** The symbols that the steps bind. */
  private final SequencedMap<Symbol, List<String>> bound = new LinkedHashMap<>();

  final List<Entry> entries = new ArrayList<>();

  ModuleChecker(Imports imports, Consumer<Diagnostic> warnings, List<Step> steps) {
    this.imports = imports;
    this.warnings = warnings;
    this.signatures = new SignatureChecker(Symbol.Kind.GLOBAL, warnings);
    this.steps = steps;
  }

  Member.Structure file(List<Declaration> declarations, Scope scope) {
    return structure(declarations, "", true, scope);
  }

  private Member.Structure structure(
      List<Declaration> declarations, String owner, boolean topLevel, Scope outer) {
    refuseDuplicates(declarations);
    Scope scope = outer.nested();
    var exported = new Member.Structure();
    for (Declaration declaration : declarations) {
      Member.Structure declared = declaration(declaration, owner, topLevel, scope);
      scope.own().include(declared);
      if (!(declaration instanceof Declaration.Local)) {
        exported.include(declared);
      }
    }
    return exported;
  }

  private static void refuseDuplicates(List<Declaration> declarations) {
    var terms = new Names("definition of");
    var types = new Names("definition of the type");
    var moduleTypes = new Names("definition of the module type");
    for (Declaration declaration : declarations) {
      switch (declaration) {
        case Declaration.Value it -> terms.add(it.definition().name(), it.definition().span());
        case Declaration.TypeAlias it -> types.add(it.name(), it.span());
        case Declaration.ModuleBinding it -> terms.add(it.name(), it.span());
        case Declaration.ModuleTypeBinding it -> moduleTypes.add(it.name(), it.span());
        case Declaration.Open _, Declaration.Local _ -> {}
      }
    }
  }

  /** The names that a declaration binds. */
  private Member.Structure declaration(
      Declaration declaration, String owner, boolean topLevel, Scope scope) {
    var declared = new Member.Structure();
    switch (declaration) {
      case Declaration.Value it ->
          declared.terms().put(it.definition().name(), value(it, topLevel, scope));
      case Declaration.TypeAlias it ->
          declared
              .types()
              .put(
                  it.name(),
                  Definitions.abbreviation(
                      it.span(), it.name(), it.lifting(), it.parameters(), it.definition(), scope));
      case Declaration.ModuleBinding it ->
          declared
              .terms()
              .put(it.name(), module(it.body(), Signature.qualify(owner, it.name()), scope));
      case Declaration.ModuleTypeBinding it ->
          declared.signatures().put(it.name(), signatures.check(it.body(), "", scope));
      case Declaration.Open it -> {
        if (!(module(it.module(), owner, scope) instanceof Member.Structure opened)) {
          throw new Rejection(
              new Diagnostic(
                      Kind.MODULE, it.module().span(), "a parametric module cannot be opened")
                  .hint("apply it to an argument"));
        }
        return opened;
      }
      case Declaration.Local it -> {
        return declaration(it.declaration(), owner, topLevel, scope);
      }
    }
    return declared;
  }

  private Member.Value value(Declaration.Value declaration, boolean topLevel, Scope scope) {
    if (declaration.entry() && !topLevel) {
      throw new Rejection(
          new Diagnostic(
                  Kind.MODULE,
                  declaration.definition().span(),
                  "an entry point cannot be declared inside a module")
              .hint("use `def` here, and an `entry` at the top level that names it"));
    }
    Definitions.Checked checked = Definitions.value(declaration, scope, warnings);
    for (Definition definition : checked.definitions()) {
      steps.add(new Step.Define(definition));
      bound.put(definition.symbol(), List.of());
    }
    if (topLevel && (declaration.entry() || declaration.definition().name().equals("main"))) {
      entries.add(new Entry(declaration, checked.value()));
    }
    return checked.value();
  }

  private Member.Module module(ModuleExpression expression, String owner, Scope scope) {
    return switch (expression) {
      case ModuleExpression.Named it -> {
        Member.Module module = scope.module(it.name());
        if (module instanceof Member.Structure structure
            && structure.terms().get("-") instanceof Member.Value minus
            && minus.symbol().equals(Builtins.MINUS)) {
          throw new Rejection(
              new Diagnostic(Kind.MODULE, it.span(), "`intrinsics` is not an ordinary module")
                  .hint("name its members one at a time, as in `intrinsics.+`"));
        }
        yield module;
      }
      case ModuleExpression.Structure it -> structure(it.declarations(), owner, false, scope);
      case ModuleExpression.Import it -> imports.resolve(it);
      case ModuleExpression.Ascription it -> {
        Member.Module module = module(it.module(), owner, scope);
        Signature signature = signatures.check(it.type(), owner, scope);
        Matching.match(it.type().span(), signature, module, steps);
        bound.putAll(signature.bound());
        yield signature.module();
      }
      case ModuleExpression.Lambda it -> functor(it, owner, scope);
      case ModuleExpression.Apply it -> {
        if (!(module(it.function(), owner, scope) instanceof Member.Functor functor)) {
          throw new Rejection(
              Kind.MODULE,
              it.function().span(),
              "this module is given an argument, but it is not parametric");
        }
        Signature result =
            Matching.apply(
                it.argument().span(), functor, module(it.argument(), owner, scope), owner, steps);
        bound.putAll(result.bound());
        yield result.module();
      }
    };
  }

  private Member.Functor functor(ModuleExpression.Lambda lambda, String owner, Scope outer) {
    Signature parameter = signatures.check(lambda.type(), lambda.parameter(), outer);
    Scope scope = outer.nested();
    scope.own().terms().put(lambda.parameter(), parameter.module());
    var body = new ModuleChecker(imports, warnings, new ArrayList<>());
    Member.Module result = body.module(lambda.body(), owner, scope);
    var symbol = new Symbol(owner, Symbol.Kind.GLOBAL, lambda.span());
    steps.add(new Step.Abstract(symbol, body.steps));
    bound.put(symbol, List.of());
    return new Member.Functor(symbol, parameter, new Signature(body.bound, result));
  }
}
