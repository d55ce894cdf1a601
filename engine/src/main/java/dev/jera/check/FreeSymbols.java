package dev.jera.check;

import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.TreeRewriter;
import dev.jera.typed.Type;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the symbols that a type or a term mentions and does not bind, in order of appearance. */
final class FreeSymbols extends TreeRewriter {
  private final Set<Symbol> free = new LinkedHashSet<>();
  private final Set<Symbol> bound = new HashSet<>();

  private FreeSymbols() {}

  static Set<Symbol> of(Type type) {
    if (type instanceof Type.Scalar) {
      return Set.of();
    }
    var finder = new FreeSymbols();
    finder.type(type);
    return finder.free;
  }

  static Set<Symbol> of(Term term) {
    var finder = new FreeSymbols();
    finder.term(term);
    return finder.free;
  }

  @Override
  protected void binds(Symbol symbol) {
    bound.add(symbol);
    free.remove(symbol);
  }

  @Override
  protected Type named(Type.Named named) {
    if (named.symbol() instanceof Binder.TypeVariable variable && variable.solution != null) {
      return type(Types.resolve(named));
    }
    mention(named.symbol());
    return named;
  }

  @Override
  protected Term variable(Term.Variable variable) {
    if (variable.symbol() instanceof Binder.SizeVariable size && size.solution != null) {
      return term(size.solution);
    }
    mention(variable.symbol());
    return variable;
  }

  private void mention(Symbol symbol) {
    if (!bound.contains(symbol)) {
      free.add(symbol);
    }
  }
}
