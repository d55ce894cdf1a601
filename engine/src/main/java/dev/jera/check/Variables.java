package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the variables of one inference, and keeps its clock. See Note [Births]. */
final class Variables {
  private int clock;
  private final Map<String, Integer> invented = new HashMap<>();

  /** A moment: what is born from now on is born after it. */
  int mark() {
    return clock;
  }

  int tick() {
    return ++clock;
  }

  Binder.TypeVariable typeVariable(Span span) {
    return new Binder.TypeVariable(name("t"), span, tick());
  }

  Type type(Span span) {
    return new Type.Named(typeVariable(span));
  }

  Type type(Binder.Shape shape) {
    Binder.TypeVariable variable = typeVariable(shape.span());
    variable.shape = shape;
    return new Type.Named(variable);
  }

  Type type(Binder.Restriction restriction) {
    Binder.TypeVariable variable = typeVariable(restriction.span());
    variable.restriction = restriction;
    return new Type.Named(variable);
  }

  Term size(Span span, String origin) {
    return Sizes.of(new Binder.SizeVariable(name("d"), span, tick(), origin));
  }

  Symbol unknown(Span span, String origin) {
    return new Binder.UnknownSize(name("k"), span, tick(), origin);
  }

  /** The type with a variable in place of each of the given sizes. */
  Type loosen(List<Symbol> sizes, Type type, Span span, String origin) {
    return Substitution.sizes(sizes, Lists.map(sizes, _ -> size(span, origin)), type);
  }

  static boolean isInvented(Symbol symbol) {
    return symbol.name().contains("$");
  }

  /** A name that no program can write. */
  private String name(String stem) {
    return stem + "$" + invented.merge(stem, 1, Integer::sum);
  }
}
