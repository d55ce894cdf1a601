package dev.jera.check;

import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a variable its solution, having checked all that is known of the variable against it. */
final class Solver {
  private final Unifier unifier;

  Solver(Unifier unifier) {
    this.unifier = unifier;
  }

  /** Solves a type variable. If it is the {@code expected} side, it may hide sizes of the other. */
  void solve(Binder.TypeVariable variable, Type solution, boolean expected) {
    Binder.TypeVariable other = Types.unsolved(solution);
    if (variable.equals(other)) {
      return;
    }
    Type type = solution;
    Set<Symbol> mentioned = FreeSymbols.of(type);
    if (unifier.comparesSizes()
        && mentioned.stream().anyMatch(symbol -> varies(symbol, variable))) {
      type = hideSizes(variable, type, expected);
      mentioned = FreeSymbols.of(type);
    }
    admit(variable, mentioned);
    restrict(type, variable.restriction);
    if (variable.compared != null) {
      compare(type, variable.compared);
    }
    Binder.Shape shape = variable.shape;
    if (shape != null && other != null) {
      merge(shape, other, expected);
    } else if (shape != null) {
      conform(shape, type, expected);
    }
    variable.solution = type;
  }

  void solve(Binder.SizeVariable variable, Term solution) {
    if (!variable.equals(Sizes.symbol(solution))) {
      admit(variable, FreeSymbols.of(solution));
      variable.solution = solution;
    }
  }

  /** Whether a symbol differs between the calls of a function that a variable is outside of. */
  private static boolean varies(Symbol symbol, Binder variable) {
    return symbol instanceof Binder.Witness && Binder.bornAfter(symbol, variable.birth);
  }

  private static Type hideSizes(Binder.TypeVariable variable, Type type, boolean expected) {
    Binder.Restriction restriction = variable.restriction;
    if (!expected || restriction.lifting() == Lifting.UNLIFTED) {
      var mismatch =
          new Mismatch(
              Kind.SIZE,
              "the size of " + TypePrinter.quote(type) + " may differ from one call to the next");
      if (!restriction.use().isEmpty()) {
        mismatch.note(restriction.span(), "one size is needed for " + restriction.use());
      }
      throw mismatch.hint(
          "compute the size outside the function, and coerce the result to it with `:>`");
    }
    return Existentials.hide(type, symbol -> varies(symbol, variable));
  }

  /** Checks that a variable's solution may mention some symbols. See Note [Births]. */
  private void admit(Binder variable, Set<Symbol> mentioned) {
    for (Symbol symbol : mentioned) {
      if (symbol.equals(variable)) {
        throw variable instanceof Binder.TypeVariable
            ? new Mismatch(Kind.TYPE, "the type would have to contain itself")
            : new Mismatch(
                Kind.SIZE,
                "the size `" + variable + "` would have to be defined in terms of itself");
      }
      if (symbol instanceof Binder.TypeVariable inner) {
        inner.birth = Math.min(inner.birth, variable.birth);
        admitShape(variable, inner.shape);
      } else if (symbol instanceof Binder.SizeVariable inner) {
        inner.birth = Math.min(inner.birth, variable.birth);
      } else if (Binder.bornAfter(symbol, variable.birth)
          && !(symbol instanceof Binder.UnknownSize)
          && (unifier.comparesSizes() || symbol instanceof Binder.TypeName)) {
        throw outOfScope(variable, symbol);
      }
    }
  }

  private void admitShape(Binder variable, Binder.@Nullable Shape shape) {
    if (shape instanceof Binder.HasFields some) {
      admit(variable, FreeSymbols.of(new Type.Product(some.fields())));
    } else if (shape instanceof Binder.HasConstructors some) {
      admit(variable, FreeSymbols.of(new Type.Sum(some.constructors())));
    }
  }

  private static Mismatch outOfScope(Binder variable, Symbol symbol) {
    if (symbol instanceof Binder.Witness) {
      return new Mismatch(
              Kind.SIZE,
              "the size `"
                  + symbol
                  + "` may differ from one call to the next, but one size is needed for all")
          .note(variable.span(), "the size is needed here")
          .hint("apply the functions to their arguments directly, or with `|>`");
    }
    boolean type = symbol instanceof Binder.TypeName;
    return new Mismatch(
            type ? Kind.TYPE : Kind.SIZE, "`" + symbol + "` would be used outside its scope")
        .note(symbol.span(), "`" + symbol + "` is bound here")
        .note(variable.span(), "but it would be part of the type of this, where it is not in scope")
        .hint(
            type
                ? "write the type of the outer one"
                : "bind `" + symbol + "` earlier, or coerce the size with `:>`");
  }

  /** Checks that a type is no more lifted than its use allows, and that it stays so. */
  void restrict(Type type, Binder.Restriction restriction) {
    if (restriction.lifting() == Lifting.LIFTED) {
      return;
    }
    Binder.TypeVariable variable = Types.unsolved(type);
    if (variable != null) {
      if (restriction.lifting().compareTo(variable.restriction.lifting()) < 0) {
        variable.restriction = restriction;
      }
      return;
    }
    Type resolved = Types.resolve(type);
    if (Types.lifting(resolved).compareTo(restriction.lifting()) > 0) {
      throw tooLifted(resolved, restriction);
    }
    // An array's rows were restricted when it was made.
    if (!(resolved instanceof Type.Array)) {
      for (Type part : Types.parts(resolved)) {
        restrict(part, restriction);
      }
    }
  }

  private static Mismatch tooLifted(Type type, Binder.Restriction restriction) {
    String fault;
    if (type instanceof Type.Named) {
      fault =
          Types.lifting(type) == Lifting.LIFTED
              ? "is lifted, so it may be a function"
              : "is size-lifted, so its values may differ in size";
    } else {
      fault = type instanceof Type.Function ? "is a function" : "has existential sizes";
    }
    var mismatch =
        new Mismatch(
            Kind.TYPE,
            TypePrinter.quote(type)
                + " "
                + fault
                + ", which is not allowed for "
                + restriction.use());
    return type instanceof Type.Named named
        ? mismatch.note(named.symbol().span(), "it is declared here")
        : mismatch;
  }

  private static void compare(Type type, Span span) {
    Binder.TypeVariable variable = Types.unsolved(type);
    if (variable != null) {
      variable.compared = span;
      return;
    }
    if (Types.resolve(type) instanceof Type.Function || Types.resolve(type) instanceof Type.Named) {
      throw new Mismatch(
              Kind.TYPE,
              "values of type " + TypePrinter.quote(type) + " cannot be compared for equality")
          .note(span, "they are compared here");
    }
    Types.parts(type).forEach(part -> compare(part, span));
  }

  /** Checks what is known of a variable against the type that solves it. */
  private void conform(Binder.Shape shape, Type type, boolean expected) {
    if (shape instanceof Binder.OneOf one
        && type instanceof Type.Scalar scalar
        && one.overload().admits(scalar.primitive())) {
      return;
    }
    if (shape instanceof Binder.HasFields some && type instanceof Type.Product product) {
      for (Map.Entry<String, Type> field : some.fields().entrySet()) {
        Type found = product.fields().get(field.getKey());
        if (found == null) {
          throw lacks(type, "field `" + field.getKey() + "`", shape);
        }
        fit(field.getValue(), found, expected);
      }
    } else if (shape instanceof Binder.HasConstructors some && type instanceof Type.Sum sum) {
      for (Map.Entry<String, List<Type>> constructor : some.constructors().entrySet()) {
        List<Type> found = sum.constructors().get(constructor.getKey());
        if (found == null) {
          throw lacks(type, "constructor `#" + constructor.getKey() + "`", shape);
        }
        fitPayloads(constructor.getKey(), constructor.getValue(), found, expected);
      }
    } else {
      throw clash(shape, type);
    }
  }

  /** Adds what is known of a variable to what is known of the other variable that solves it. */
  private void merge(Binder.Shape shape, Binder.TypeVariable other, boolean expected) {
    admitShape(other, shape);
    Binder.Shape known = other.shape;
    if (known == null) {
      other.shape = shape;
    } else if (shape instanceof Binder.OneOf left && known instanceof Binder.OneOf right) {
      Overload both = left.overload().intersect(right.overload());
      if (both == null) {
        throw clash(shape, new Type.Named(other));
      }
      other.shape = both == right.overload() ? right : new Binder.OneOf(both, left.span());
    } else if (shape instanceof Binder.HasFields left && known instanceof Binder.HasFields right) {
      left.fields()
          .forEach(
              (name, field) -> {
                Type found = right.fields().putIfAbsent(name, field);
                if (found != null) {
                  fit(field, found, expected);
                }
              });
    } else if (shape instanceof Binder.HasConstructors left
        && known instanceof Binder.HasConstructors right) {
      left.constructors()
          .forEach(
              (name, payload) -> {
                List<Type> found = right.constructors().putIfAbsent(name, payload);
                if (found != null) {
                  fitPayloads(name, payload, found, expected);
                }
              });
    } else {
      throw clash(shape, new Type.Named(other));
    }
  }

  private void fit(Type own, Type other, boolean expected) {
    unifier.fit(expected ? own : other, expected ? other : own);
  }

  private void fitPayloads(String name, List<Type> own, List<Type> other, boolean expected) {
    unifier.fitPayloads(name, expected ? own : other, expected ? other : own);
  }

  private static Mismatch lacks(Type type, String part, Binder.Shape shape) {
    return new Mismatch(Kind.TYPE, TypePrinter.quote(type) + " has no " + part)
        .note(shape.span(), "the type is first needed here");
  }

  private static Mismatch clash(Binder.Shape shape, Type type) {
    String needed =
        switch (shape) {
          case Binder.OneOf one -> one.overload().description;
          case Binder.HasFields _ -> "a record";
          case Binder.HasConstructors _ -> "a sum type";
        };
    return new Mismatch(Kind.TYPE, TypePrinter.quote(type) + " is not " + needed)
        .note(shape.span(), "this calls for " + needed);
  }
}
