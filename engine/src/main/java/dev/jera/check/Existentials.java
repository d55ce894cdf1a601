package dev.jera.check;

import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Moves sizes into and out of existential quantifiers, as their names go out of scope. */
final class Existentials {
  private Existentials() {}

  /**
   * Replaces each dimension that is unwanted, wherever in the type it recurs.
   *
   * @param names gives the symbol that replaces a dimension
   */
  static Type replaceDimensions(Type type, Predicate<Term> unwanted, Function<Term, Symbol> names) {
    List<Term> dimensions = Lists.filter(Types.dimensions(type), unwanted);
    if (dimensions.isEmpty()) {
      return type;
    }
    // Smaller ones go first, so that ([i]t, [n - i]t) keeps its form.
    dimensions.sort(Comparator.comparingInt(Sizes::weight));
    var replacement = new Replacement();
    var masking = new Replacement();
    for (Term dimension : dimensions) {
      if (unwanted.test(masking.term(dimension))) {
        replacement.add(dimension, Sizes.of(names.apply(dimension)));
        masking.add(dimension, Sizes.constant(dimension.span(), 0));
      }
    }
    return replacement.type(type);
  }

  /** The test for a size that mentions a local symbol. */
  static Predicate<Term> mentioning(Predicate<Symbol> local) {
    return size -> FreeSymbols.of(size).stream().anyMatch(local);
  }

  /** Puts terms in the place of whole expressions. */
  private static final class Replacement extends Substitution {
    private final List<Term> replaced = new ArrayList<>();
    private final List<Term> replacements = new ArrayList<>();

    void add(Term old, Term replacement) {
      replaced.add(old);
      replacements.add(replacement);
    }

    @Override
    public Term term(Term term) {
      for (int i = 0; i < replaced.size(); i++) {
        if (Sizes.same(replaced.get(i), term)) {
          return replacements.get(i);
        }
      }
      return super.term(term);
    }
  }

  /**
   * Quantifies over the sizes that mention local symbols, each as far out as a value has it as a
   * dimension. Throws a {@link Mismatch} if a function's parameter is left with such a size.
   */
  static Type hide(Type type, Predicate<Symbol> local) {
    Type hidden = hideWherePossible(type, local);
    for (Symbol symbol : FreeSymbols.of(hidden)) {
      if (local.test(symbol)) {
        throw new Mismatch(
                Kind.SIZE,
                "the size `"
                    + symbol
                    + "` in "
                    + TypePrinter.quote(type)
                    + " would be unknown to a caller, who could not supply an argument of that"
                    + " size")
            .explain(Sizes.of(symbol))
            .hint("let the function take any size, and coerce its argument with `:>`");
      }
    }
    return hidden;
  }

  static Type hideWherePossible(Type type, Predicate<Symbol> local) {
    if (FreeSymbols.of(type).stream().noneMatch(local)) {
      return type;
    }
    var sizes = new ArrayList<Symbol>();
    Type replaced =
        replaceDimensions(
            type,
            mentioning(local),
            dimension -> {
              Symbol old = Sizes.symbol(dimension);
              sizes.add(
                  new Symbol(
                      !(old instanceof Binder.UnknownSize)
                          ? "k$" + "'".repeat(sizes.size())
                          : old.name(),
                      Symbol.Kind.LOCAL,
                      dimension.span()));
              return sizes.getLast();
            });
    return Types.exists(sizes, hideInResults(replaced, local));
  }

  private static Type hideInResults(Type type, Predicate<Symbol> local) {
    return Types.resolve(type) instanceof Type.Function function
        ? Types.withResult(function, hideWherePossible(function.result(), local), function.fresh())
        : Types.mapParts(type, part -> hideInResults(part, local));
  }

  /** Removes the quantifiers outside a type's functions, putting new sizes for what they bound. */
  static Type open(Type type, Function<Symbol, Term> sizes) {
    if (!Types.holds(type, Type.Exists.class::isInstance)) {
      return type;
    }
    return Types.resolve(type) instanceof Type.Exists exists
        ? open(
            Substitution.sizes(exists.sizes(), Lists.map(exists.sizes(), sizes), exists.body()),
            sizes)
        : Types.mapParts(type, part -> open(part, sizes));
  }

  /** Opens the parameters of a function, which takes any size where a size-lifted type stood. */
  static Type openParameters(Type type, Function<Symbol, Term> sizes) {
    return Types.resolve(type) instanceof Type.Function function
        ? new Type.Function(
            function.name(),
            open(function.parameter(), sizes),
            function.consumed(),
            openParameters(function.result(), sizes),
            function.fresh())
        : type;
  }
}
