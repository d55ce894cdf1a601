package dev.jera.check;

import dev.jera.typed.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/**
 * A module type: a module, some of whose symbols stand for whatever a matching module has.
 *
 * @param bound those symbols, each with the path of names that leads to it
 */
record Signature(SequencedMap<Symbol, List<String>> bound, Member.Module module) {
  Signature rewrite(Substitution substitution) {
    var renamed = new LinkedHashMap<Symbol, List<String>>();
    bound.forEach((symbol, path) -> renamed.put(substitution.rename(symbol), path));
    return new Signature(renamed, module.rewrite(substitution));
  }

  /** A copy that binds symbols of its own. Its abstract types are named after {@code owner}. */
  Signature instantiate(String owner) {
    var substitution = new Substitution();
    renew(owner, substitution);
    return rewrite(substitution);
  }

  private void renew(String owner, Substitution substitution) {
    bound.forEach(
        (symbol, path) ->
            substitution.names.put(symbol, copy(symbol, qualify(owner, String.join(".", path)))));
    renewFunctors(module, substitution);
  }

  private static void renewFunctors(Member member, Substitution substitution) {
    switch (member) {
      case Member.Value _ -> {}
      case Member.Structure structure ->
          structure.terms().values().forEach(inner -> renewFunctors(inner, substitution));
      case Member.Functor functor -> {
        functor.parameter().renew("", substitution);
        functor.result().renew("", substitution);
      }
    }
  }

  static String qualify(String owner, String name) {
    return owner.isEmpty() ? name : owner + "." + name;
  }

  /** A new global of the same sort as another. A type takes the given name. */
  static Symbol copy(Symbol symbol, String typeName) {
    return symbol instanceof Binder.TypeName type
        ? new Binder.TypeName(typeName, symbol.kind(), symbol.span(), 0, type.lifting)
        : new Symbol(symbol.name(), symbol.kind(), symbol.span());
  }
}
