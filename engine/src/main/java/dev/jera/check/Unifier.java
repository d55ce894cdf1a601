package dev.jera.check;

import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes a value's type fit where it is used, by solving variables. Besides equal types, a value
 * fits an existential type that hides its sizes, and a function fits a type that promises less.
 */
final class Unifier {
  private final Variables variables;
  private final Solver solver;

  /** False in a pass that only finds the structure of types. See Note [Second attempts]. */
  private final boolean comparesSizes;

  Unifier(Variables variables, boolean comparesSizes) {
    this.variables = variables;
    this.comparesSizes = comparesSizes;
    this.solver = new Solver(this);
  }

  boolean comparesSizes() {
    return comparesSizes;
  }

  /** Throws a {@link Mismatch} unless a value of the actual type can serve as the expected. */
  void fit(Type expectedType, Type actualType) {
    Type expected = Types.resolve(expectedType);
    Type actual = Types.resolve(actualType);
    Binder.TypeVariable wanted = Types.unsolved(expected);
    Binder.TypeVariable given = Types.unsolved(actual);
    if (wanted != null && accepts(wanted, actual)) {
      solver.solve(wanted, actual, true);
    } else if (given != null && accepts(given, expected)) {
      solver.solve(given, expected, false);
    } else if (actual instanceof Type.Exists exists) {
      fit(
          expected,
          Substitution.sizes(
              exists.sizes(), Lists.map(exists.sizes(), this::witness), exists.body()));
    } else if (expected instanceof Type.Exists exists) {
      fit(
          variables.loosen(
              exists.sizes(),
              exists.body(),
              exists.sizes().getFirst().span(),
              "this existential size"),
          actual);
    } else {
      fitParts(expected, actual);
    }
  }

  void restrict(Type type, Binder.Restriction restriction) {
    solver.restrict(type, restriction);
  }

  /** Whether a variable can stand for a type as it is, with any quantifier at its head. */
  private boolean accepts(Binder.TypeVariable variable, Type type) {
    return !(type instanceof Type.Exists)
        || (comparesSizes
            && variable.shape == null
            && variable.restriction.lifting() != Lifting.UNLIFTED);
  }

  private void fitParts(Type expected, Type actual) {
    if (expected instanceof Type.Scalar && expected.equals(actual)) {
      return;
    }
    if (expected instanceof Type.Array left && actual instanceof Type.Array right) {
      fit(left.row(), right.row());
      equate(left.size(), right.size());
    } else if (expected instanceof Type.Product left && actual instanceof Type.Product right) {
      fitProducts(left, right);
    } else if (expected instanceof Type.Sum left && actual instanceof Type.Sum right) {
      sameLabels("constructor", "#", left.constructors().keySet(), right.constructors().keySet());
      left.constructors()
          .forEach(
              (name, payload) ->
                  fitPayloads(
                      name, payload, Objects.requireNonNull(right.constructors().get(name))));
    } else if (expected instanceof Type.Function left && actual instanceof Type.Function right) {
      fitFunctions(left, right);
    } else if (expected instanceof Type.Named left
        && actual instanceof Type.Named right
        && left.symbol().equals(right.symbol())) {
      Lists.pairwise(left.types(), right.types(), this::fit);
      Lists.pairwise(left.sizes(), right.sizes(), this::equate);
    } else {
      throw differ(expected, actual);
    }
  }

  private void fitProducts(Type.Product expected, Type.Product actual) {
    if (expected.isTuple()
        && actual.isTuple()
        && expected.fields().size() != actual.fields().size()) {
      throw new Mismatch(
          Kind.TYPE,
          "a tuple of "
              + actual.fields().size()
              + " is not a tuple of "
              + expected.fields().size());
    }
    sameLabels("field", "", expected.fields().keySet(), actual.fields().keySet());
    Iterator<Type> given = actual.fields().values().iterator();
    for (Type field : expected.fields().values()) {
      fit(field, given.next());
    }
  }

  void fitPayloads(String constructor, List<Type> expected, List<Type> actual) {
    if (expected.size() != actual.size()) {
      throw new Mismatch(
          Kind.TYPE,
          "`#"
              + constructor
              + "` has a payload of "
              + expected.size()
              + " in one and of "
              + actual.size()
              + " in the other");
    }
    Lists.pairwise(expected, actual, this::fit);
  }

  private static void sameLabels(
      String sort, String prefix, Set<String> expected, Set<String> actual) {
    if (expected.equals(actual)) {
      return;
    }
    List<String> missing =
        Lists.map(
            Lists.filter(expected, name -> !actual.contains(name)),
            name -> sort + " `" + prefix + name + "` is missing");
    List<String> extra =
        Lists.map(
            Lists.filter(actual, name -> !expected.contains(name)),
            name -> sort + " `" + prefix + name + "` is not expected");
    throw new Mismatch(Kind.TYPE, String.join(", ", Lists.concat(missing, extra)));
  }

  private void fitFunctions(Type.Function expected, Type.Function actual) {
    fit(actual.parameter(), expected.parameter());
    Type wanted = expected.result();
    Type given = actual.result();
    Symbol name = actual.name() != null ? actual.name() : expected.name();
    if (name != null) {
      Term argument =
          new Term.Variable(
              name.span(), new Binder.Witness(name, variables.tick()), actual.parameter());
      wanted =
          expected.name() == null
              ? wanted
              : Substitution.of(expected.name(), argument).type(wanted);
      given = actual.name() == null ? given : Substitution.of(actual.name(), argument).type(given);
    }
    fit(wanted, given);
    // The language compares only whether there are marks, not which parts they are on.
    if (!expected.consumed().any() && Types.isMarked(expected.parameter(), actual.consumed())) {
      throw new Mismatch(
              Kind.CONSUMPTION,
              "a function that consumes its argument cannot stand for one that does not")
          .hint("wrap it in a function that passes it a `copy`");
    }
    if (!actual.fresh().any() && Types.isMarked(given, expected.fresh())) {
      throw new Mismatch(
              Kind.CONSUMPTION, "the function's result must be declared to alias nothing")
          .hint("mark its result type with `*`");
    }
  }

  /** Makes two sizes equal. */
  void equate(Term expected, Term actual) {
    if (comparesSizes && !equal(expected, actual)) {
      throw new Mismatch(
              Kind.SIZE,
              "the sizes "
                  + TypePrinter.quote(expected)
                  + " and "
                  + TypePrinter.quote(actual)
                  + " are not known to be equal")
          .explain(expected, actual)
          .hint("if they always are, say so with a coercion, `:>`, which is checked when it runs");
    }
  }

  private boolean equal(Term expected, Term actual) {
    Binder.SizeVariable left = Sizes.unsolved(expected);
    Binder.SizeVariable right = Sizes.unsolved(actual);
    if (left != null && (right == null || right.birth <= left.birth)) {
      solver.solve(left, Sizes.resolve(actual));
    } else if (right != null) {
      solver.solve(right, Sizes.resolve(expected));
    } else {
      return Sizes.alike(expected, actual, this::equal);
    }
    return true;
  }

  private Term witness(Symbol size) {
    return Sizes.of(new Binder.Witness(size, variables.tick()));
  }

  static Mismatch differ(Type expected, Type actual) {
    var mismatch =
        new Mismatch(
            Kind.TYPE, TypePrinter.quote(actual) + " is not " + TypePrinter.quote(expected));
    for (Type type : List.of(expected, actual)) {
      if (type instanceof Type.Named named && named.symbol() instanceof Binder.TypeName name) {
        mismatch.note(
            name.span(),
            "`"
                + name
                + "` is "
                + (name.kind() == Symbol.Kind.LOCAL ? "a type parameter" : "an abstract type")
                + ", equal only to itself");
      }
    }
    return mismatch;
  }
}
