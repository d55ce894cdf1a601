package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Questions about types, which see through the variables that inference has solved. */
final class Types {
  private static final int MOST_NODES = 10_000;

  private Types() {}

  /** The type, or what it is solved to, at its outermost level. */
  static Type resolve(Type type) {
    Type found = type;
    while (found instanceof Type.Named named
        && named.symbol() instanceof Binder.TypeVariable variable
        && variable.solution != null) {
      found = variable.solution;
    }
    // Shortens the chain for next time.
    while (type instanceof Type.Named named
        && named.symbol() instanceof Binder.TypeVariable variable
        && variable.solution != null) {
      type = variable.solution;
      variable.solution = found;
    }
    return found;
  }

  /** Refuses a type that is too large to walk. A few lines that each double it make one. */
  static void requireSmall(Type type, Span span) {
    if (spend(type, MOST_NODES) < 0) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT, span, "the type of this has more than " + MOST_NODES + " parts");
    }
  }

  /** What is left of an allowance of nodes after the type's. */
  private static int spend(Type type, int allowance) {
    Collection<Type> inner =
        switch (resolve(type)) {
          case Type.Function function -> List.of(function.parameter(), function.result());
          case Type.Named named -> named.types();
          case Type.Product product -> product.fields().values();
          case Type.Scalar _, Type.Array _, Type.Sum _, Type.Exists _ -> parts(type);
        };
    int left = allowance - 1;
    for (Iterator<Type> next = inner.iterator(); left >= 0 && next.hasNext(); ) {
      left = spend(next.next(), left);
    }
    return left;
  }

  /** The variable that a type still is, if it is one. */
  static Binder.@Nullable TypeVariable unsolved(Type type) {
    return resolve(type) instanceof Type.Named named
            && named.symbol() instanceof Binder.TypeVariable variable
        ? variable
        : null;
  }

  /** What is known of a type that is still a variable. */
  static Binder.@Nullable Shape shape(Type type) {
    Binder.TypeVariable variable = unsolved(type);
    return variable == null ? null : variable.shape;
  }

  static boolean is(Type type, Primitive primitive) {
    return resolve(type) instanceof Type.Scalar scalar && scalar.primitive() == primitive;
  }

  static SortedMap<String, Type> noFields() {
    return new TreeMap<>(Type.Product.FIELD_ORDER);
  }

  /** The types of the values that a value of this type holds. A function holds none. */
  static List<Type> parts(Type type) {
    return switch (resolve(type)) {
      case Type.Scalar _, Type.Function _, Type.Named _ -> List.of();
      case Type.Array array -> List.of(array.row());
      case Type.Product product -> List.copyOf(product.fields().values());
      case Type.Sum sum -> Lists.flatMap(sum.constructors().values(), payload -> payload);
      case Type.Exists exists -> List.of(exists.body());
    };
  }

  /** The type with each of its {@link #parts} changed. */
  static Type mapParts(Type type, UnaryOperator<Type> change) {
    Type resolved = resolve(type);
    return switch (resolved) {
      case Type.Scalar _, Type.Function _, Type.Named _ -> resolved;
      case Type.Array array -> new Type.Array(array.size(), change.apply(array.row()));
      case Type.Product product -> {
        var fields = new TreeMap<>(product.fields());
        fields.replaceAll((_, field) -> change.apply(field));
        yield new Type.Product(fields);
      }
      case Type.Sum sum -> {
        var constructors = new TreeMap<>(sum.constructors());
        constructors.replaceAll((_, payload) -> Lists.map(payload, change));
        yield new Type.Sum(constructors);
      }
      case Type.Exists exists -> new Type.Exists(exists.sizes(), change.apply(exists.body()));
    };
  }

  /** The type with each size changed that is outside its functions and existentials. */
  static Type mapSizes(Type type, UnaryOperator<Term> change) {
    return switch (resolve(type)) {
      case Type.Array array ->
          new Type.Array(change.apply(array.size()), mapSizes(array.row(), change));
      case Type.Named named ->
          new Type.Named(
              named.symbol(),
              Lists.map(named.types(), argument -> mapSizes(argument, change)),
              Lists.map(named.sizes(), change));
      case Type.Exists exists -> exists;
      case Type.Scalar _, Type.Function _, Type.Product _, Type.Sum _ ->
          mapParts(type, part -> mapSizes(part, change));
    };
  }

  /** The sizes that {@link #mapSizes} changes, in its order. */
  static List<Term> sizes(Type type) {
    var sizes = new ArrayList<Term>();
    mapSizes(
        type,
        size -> {
          sizes.add(size);
          return size;
        });
    return sizes;
  }

  /** The sizes that can be read off a value of the type. */
  static List<Term> dimensions(Type type) {
    List<Term> own =
        switch (resolve(type)) {
          case Type.Array array -> List.of(array.size());
          case Type.Named named -> named.sizes();
          case Type.Scalar _, Type.Function _, Type.Product _, Type.Sum _, Type.Exists _ ->
              List.of();
        };
    return Lists.concat(own, Lists.flatMap(parts(type), Types::dimensions));
  }

  /** Whether a size can be read off a value of the type. */
  static boolean witnesses(Type type, Symbol size) {
    return dimensions(type).stream().anyMatch(found -> size.equals(Sizes.symbol(found)));
  }

  /** Whether the type, or any of its parts at any depth, passes a test. */
  static boolean holds(Type type, Predicate<Type> test) {
    if (test.test(resolve(type))) {
      return true;
    }
    for (Type part : parts(type)) {
      if (holds(part, test)) {
        return true;
      }
    }
    return false;
  }

  /** How lifted the outermost level of a type is. */
  static Lifting lifting(Type type) {
    return switch (resolve(type)) {
      case Type.Function _ -> Lifting.LIFTED;
      case Type.Exists _ -> Lifting.SIZE_LIFTED;
      case Type.Named named ->
          named.symbol() instanceof Binder.TypeName name ? name.lifting : Lifting.UNLIFTED;
      case Type.Scalar _, Type.Array _, Type.Product _, Type.Sum _ -> Lifting.UNLIFTED;
    };
  }

  /** Whether a value of the type is, or may be, or holds a function. */
  static boolean isFunctional(Type type) {
    return holds(type, part -> lifting(part) == Lifting.LIFTED);
  }

  static Type exists(List<Symbol> sizes, Type body) {
    return sizes.isEmpty() ? body : new Type.Exists(sizes, body);
  }

  static Type.Function withResult(Type.Function function, Type result, Uniqueness fresh) {
    return new Type.Function(
        function.name(), function.parameter(), function.consumed(), result, fresh);
  }

  /** The arrows of a type, down to a result that is not a function. */
  static List<Type.Function> arrows(Type type) {
    var arrows = new ArrayList<Type.Function>();
    while (unwrap(type) instanceof Type.Function function) {
      arrows.add(function);
      type = function.result();
    }
    return arrows;
  }

  /** The type inside any existential quantifiers. */
  static Type unwrap(Type type) {
    return resolve(type) instanceof Type.Exists exists ? unwrap(exists.body()) : resolve(type);
  }

  /** Whether a mark is on more than scalars. */
  static boolean isMarked(Type type, Uniqueness marks) {
    if (marks.any() && unwrap(type) instanceof Type.Product product) {
      return product.fields().entrySet().stream()
          .anyMatch(field -> isMarked(field.getValue(), marks.field(field.getKey())));
    }
    return marks.any() && !(unwrap(type) instanceof Type.Scalar);
  }
}
