package dev.jera.check;

import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.TreeRewriter;
import dev.jera.typed.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces symbols in types and terms, and the solved variables of inference along the way. */
class Substitution extends TreeRewriter {
  final Map<Symbol, Abbreviation> types = new HashMap<>();
  final Map<Symbol, Term> values = new HashMap<>();

  /** Symbols that change while their uses keep their types and arguments. */
  final Map<Symbol, Symbol> names = new HashMap<>();

  static Substitution of(Symbol symbol, Term value) {
    var substitution = new Substitution();
    substitution.values.put(symbol, value);
    return substitution;
  }

  /** Gives parameters their arguments. */
  static Substitution of(
      List<Symbol> typeParameters,
      List<Type> types,
      List<Symbol> sizeParameters,
      List<Term> sizes) {
    var substitution = new Substitution();
    for (int i = 0; i < types.size(); i++) {
      substitution.types.put(typeParameters.get(i), Abbreviation.of(types.get(i), Lifting.LIFTED));
    }
    for (int i = 0; i < sizes.size(); i++) {
      substitution.values.put(sizeParameters.get(i), sizes.get(i));
    }
    return substitution;
  }

  static Type sizes(List<Symbol> symbols, List<Term> sizes, Type type) {
    return symbols.isEmpty() ? type : of(List.of(), List.of(), symbols, sizes).type(type);
  }

  Symbol rename(Symbol symbol) {
    return names.getOrDefault(symbol, symbol);
  }

  @Override
  protected Type named(Type.Named named) {
    if (named.symbol() instanceof Binder.TypeVariable variable) {
      return variable.solution == null ? named : type(Types.resolve(named));
    }
    Abbreviation definition = types.get(named.symbol());
    return definition != null
        ? definition.apply(named.types(), named.sizes())
        : new Type.Named(rename(named.symbol()), named.types(), named.sizes());
  }

  @Override
  protected Term variable(Term.Variable variable) {
    if (variable.symbol() instanceof Binder.SizeVariable size && size.solution != null) {
      return term(size.solution);
    }
    Term value = values.get(variable.symbol());
    return value != null
        ? value
        : new Term.Variable(
            variable.span(),
            rename(variable.symbol()),
            variable.type(),
            variable.types(),
            variable.sizes());
  }
}
