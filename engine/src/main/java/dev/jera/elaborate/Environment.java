package dev.jera.elaborate;

import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the names of one scope stand for. Symbols are unique and a scope is evaluated once, so it
 * only ever grows, and closures may share it.
 */
final class Environment {
  private final @Nullable Environment parent;
  private final Map<Symbol, Meaning> meanings = new HashMap<>();

  /** What a symbol stands for. */
  sealed interface Meaning {}

  record Bound(Value value) implements Meaning {}

  /** A definition that takes its type and size arguments at each use. */
  record Template(Definition definition, Environment environment) implements Meaning {}

  record TypeArgument(Supplier<Layout> layout) implements Meaning {}

  Environment(@Nullable Environment parent) {
    this.parent = parent;
  }

  Environment child() {
    return new Environment(this);
  }

  void bind(Symbol symbol, Value value) {
    meanings.put(symbol, new Bound(value));
  }

  void define(Definition definition) {
    meanings.put(definition.symbol(), new Template(saturated(definition), this));
  }

  /** Reads {@code f x = \y -> e} as {@code f x y = e}, which can be called and need not unfold. */
  private static Definition saturated(Definition old) {
    if (!(old.body() instanceof Term.Lambda lambda)) {
      return old;
    }
    return saturated(
        new Definition(
            old.symbol(),
            old.attributes(),
            old.typeParameters(),
            old.sizeParameters(),
            Lists.concat(old.parameters(), lambda.parameters()),
            lambda.body(),
            lambda.fresh(),
            old.type()));
  }

  void bindType(Symbol symbol, Supplier<Layout> layout) {
    meanings.put(symbol, new TypeArgument(layout));
  }

  @Nullable Meaning find(Symbol symbol) {
    for (Environment scope = this; scope != null; scope = scope.parent) {
      Meaning meaning = scope.meanings.get(symbol);
      if (meaning != null) {
        return meaning;
      }
    }
    return null;
  }
}
