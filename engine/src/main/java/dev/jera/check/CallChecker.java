package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.QualifiedName;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks uses of names, and applications of functions. */
final class CallChecker {
  /** How each value that has been used is declared. */
  final Map<Symbol, Member.Value> used = new HashMap<>();

  private final Inference inference;

  CallChecker(Inference inference) {
    this.inference = inference;
  }

  /** A name, whose first parts lead through modules and whose last may lead through records. */
  Term variable(QualifiedName name, Scope scope) {
    Span span = name.span();
    List<String> path = Lists.concat(name.qualifiers(), List.of(name.name()));
    int length = 1;
    Member member = scope.term(new QualifiedName(span, path.getFirst()));
    while (member instanceof Member.Module && length < path.size()) {
      member = scope.term(new QualifiedName(span, path.subList(0, length), path.get(length)));
      length++;
    }
    if (!(member instanceof Member.Value value)) {
      throw new Rejection(Kind.NAME, span, "`" + name + "` is a module, not a value");
    }
    if (path.get(length - 1).startsWith("_")) {
      throw new Rejection(
          new Diagnostic(
                  Kind.NAME,
                  span,
                  "`"
                      + path.get(length - 1)
                      + "` cannot be used, because its name starts with an underscore")
              .note(value.symbol().span(), "remove the underscore here"));
    }
    Term term = use(span, value);
    for (String field : Lists.drop(path, length)) {
      term = inference.selections.field(span, term, field);
    }
    return term;
  }

  Term use(Span span, Member.Value value) {
    Term.Variable use = instantiate(span, value);
    if (value.symbol() instanceof Binder.Local local) {
      local.used = true;
    }
    used.put(value.symbol(), value);
    inference.functions.noteUse(use);
    return inference.opened(
        span,
        use.type(),
        "a size of this value",
        type -> new Term.Variable(span, use.symbol(), type, use.types(), use.sizes()));
  }

  /** A use of a value, with a new variable for each of its parameters. */
  Term.Variable instantiate(Span span, Member.Value value) {
    Symbol symbol = value.symbol();
    Variables variables = inference.variables;
    List<Type> types =
        Lists.map(
            value.typeParameters(),
            parameter -> typeArgument(span, symbol, (Binder.TypeName) parameter));
    List<Term> sizes =
        Lists.map(
            value.sizeParameters(),
            parameter ->
                variables.size(span, "the size parameter `" + parameter + "` of `" + symbol + "`"));
    Type type =
        value.isMonomorphic()
            ? value.type()
            : Substitution.of(value.typeParameters(), types, value.sizeParameters(), sizes)
                .type(value.type());
    if (symbol.kind() == Symbol.Kind.GLOBAL) {
      type =
          Existentials.openParameters(
              type, _ -> variables.size(span, "the size of an argument of `" + symbol + "`"));
    }
    return new Term.Variable(span, symbol, type, types, sizes);
  }

  private Type typeArgument(Span span, Symbol owner, Binder.TypeName parameter) {
    Binder.TypeVariable variable = inference.variables.typeVariable(span);
    Overload overload = Builtins.overload(owner);
    if (overload != null) {
      variable.shape = new Binder.OneOf(overload, span);
    } else if (Builtins.isEquality(owner)) {
      variable.compared = span;
    } else {
      variable.restriction =
          new Binder.Restriction(
              parameter.lifting, "the type parameter `" + parameter + "` of `" + owner + "`", span);
    }
    return new Type.Named(variable);
  }

  Term apply(Span span, Term function, List<Term> written, boolean infix) {
    var arguments = new ArrayList<>(written);
    var unknown = new ArrayList<Symbol>();
    Type type = function.type();
    for (int i = 0; i < arguments.size(); i++) {
      Term argument = arguments.get(i);
      Type.Function arrow = arrow(function, type, i, argument);
      try {
        inference.unifier.fit(arrow.parameter(), argument.type());
      } catch (Mismatch mismatch) {
        String place =
            infix ? (i == 0 ? "the left operand" : "the right operand") : "argument " + (i + 1);
        throw mismatch.reject(
            argument.span(),
            place + " of " + describe(function),
            arrow.parameter(),
            argument.type());
      }
      type = arrow.result();
      if (arrow.name() != null) {
        Term size = argument;
        if (!Sizes.isExpressible(argument)) {
          Symbol name =
              inference.variables.unknown(
                  argument.span(), "the value of this argument, which cannot be written in a type");
          arguments.set(i, new Term.Remember(argument, name));
          size = new Term.Variable(argument.span(), name, argument.type());
          warnOfBinding(argument);
        }
        type = Substitution.of(arrow.name(), size).type(type);
      }
      type =
          Existentials.open(
              type,
              _ ->
                  Sizes.of(
                      inference.unknown(
                          span,
                          "a size that this call of " + describe(function) + " decides",
                          unknown)));
    }
    type =
        Existentials.replaceDimensions(
            type,
            Sizes::isLarge,
            _ -> inference.unknown(span, "a size of this result, too long to write out", unknown));
    return Inference.measured(new Term.Apply(span, function, arguments, infix, type), unknown);
  }

  private void warnOfBinding(Term argument) {
    if (argument instanceof Term.Let
        || argument instanceof Term.Loop
        || argument instanceof Term.Match) {
      inference.warn(
          argument.span(),
          "an expression with bindings cannot be a size, so the result's size is unknown; give it a"
              + " name with `let`");
    }
  }

  /** The type of a function that has been given {@code count} arguments and is given another. */
  private Type.Function arrow(Term function, Type type, int count, Term argument) {
    if (Types.resolve(type) instanceof Type.Function known) {
      return known;
    }
    Binder.TypeVariable variable = Types.unsolved(type);
    if (variable == null || variable.shape != null) {
      throw count == 0
          ? new Rejection(
              Kind.TYPE,
              function.span(),
              describe(function)
                  + " is given an argument, but it is "
                  + TypePrinter.quote(type)
                  + ", not a function")
          : new Rejection(
              new Diagnostic(
                      Kind.TYPE,
                      argument.span(),
                      describe(function)
                          + " takes "
                          + count
                          + " argument"
                          + (count == 1 ? "" : "s")
                          + ", so this is one too many")
                  .note(function.span(), "its type is " + TypePrinter.quote(function.type())));
    }
    Span span = function.span();
    var arrow =
        new Type.Function(
            null,
            inference.variables.type(span),
            Uniqueness.NONE,
            inference.variables.type(span),
            Uniqueness.NONE);
    inference.expect(span, describe(function), arrow, type);
    return arrow;
  }

  private static String describe(Term function) {
    return function instanceof Term.Variable
        ? "`" + TypePrinter.written(function.span()) + "`"
        : "this expression";
  }
}
