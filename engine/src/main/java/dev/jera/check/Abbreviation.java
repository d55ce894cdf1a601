package dev.jera.check;

import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.TreeRewriter;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.List;

/**
 * What a type's name stands for. An abstract type stands for its own symbol.
 *
 * @param parameters in written order; those that are not {@link Binder.TypeName}s are sizes
 */
record Abbreviation(Lifting lifting, List<Symbol> parameters, Type body) {
  static Abbreviation of(Type type, Lifting lifting) {
    return new Abbreviation(lifting, List.of(), type);
  }

  static Abbreviation opaque(Binder.TypeName name, List<Symbol> parameters) {
    return new Abbreviation(
        name.lifting,
        parameters,
        new Type.Named(
            name,
            Lists.map(typesAmong(parameters), Type.Named::new),
            Lists.map(sizesAmong(parameters), Sizes::of)));
  }

  static List<Symbol> typesAmong(List<Symbol> parameters) {
    return Lists.filter(parameters, Binder.TypeName.class::isInstance);
  }

  static List<Symbol> sizesAmong(List<Symbol> parameters) {
    return Lists.filter(parameters, parameter -> !(parameter instanceof Binder.TypeName));
  }

  Type apply(List<Type> types, List<Term> sizes) {
    return parameters.isEmpty()
        ? body
        : Substitution.of(typesAmong(parameters), types, sizesAmong(parameters), sizes).type(body);
  }

  /** The body, in terms of another definition's parameters. */
  Type apply(List<Symbol> others) {
    return apply(
        Lists.map(typesAmong(others), Type.Named::new), Lists.map(sizesAmong(others), Sizes::of));
  }

  Abbreviation rewrite(TreeRewriter rewriter) {
    return new Abbreviation(lifting, parameters, rewriter.type(body));
  }
}
