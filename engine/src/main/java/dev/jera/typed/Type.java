package dev.jera.typed;

import dev.jera.scalar.Primitive;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A type, with abbreviations expanded. See Note [Sizes] for the terms in it. */
public sealed interface Type {
  Type BOOL = new Scalar(Primitive.BOOL);
  Type I64 = new Scalar(Primitive.I64);

  /** A primitive type. */
  record Scalar(Primitive primitive) implements Type {}

  /** {@code [size]row}. */
  record Array(Term size, Type row) implements Type {}

  /** A record, or a tuple, whose fields are named 0, 1 and so on. */
  record Product(SortedMap<String, Type> fields) implements Type {
    /** Numbers first, by value, and then names. */
    public static final Comparator<String> FIELD_ORDER = Product::compareFields;

    public static Product tuple(List<Type> elements) {
      var fields = new TreeMap<String, Type>(FIELD_ORDER);
      for (Type element : elements) {
        fields.put(Integer.toString(fields.size()), element);
      }
      return new Product(fields);
    }

    public boolean isTuple() {
      return fields.isEmpty()
          || (fields.size() > 1 && fields.lastKey().equals(Integer.toString(fields.size() - 1)));
    }

    private static int compareFields(String left, String right) {
      boolean numbers = Character.isDigit(left.charAt(0)) && Character.isDigit(right.charAt(0));
      return numbers && left.length() != right.length()
          ? left.length() - right.length()
          : left.compareTo(right);
    }
  }

  /** The payloads by constructor, in alphabetical order. Names have no {@code #}. */
  record Sum(SortedMap<String, List<Type>> constructors) implements Type {}

  /**
   * A function of one parameter.
   *
   * @param name what the result's sizes call the argument, if they may mention it
   * @param consumed the parts of the argument that a call consumes
   * @param fresh the parts of the result that alias nothing
   */
  record Function(
      @Nullable Symbol name, Type parameter, Uniqueness consumed, Type result, Uniqueness fresh)
      implements Type {}

  /** A type parameter, or an abstract type with its arguments. */
  record Named(Symbol symbol, List<Type> types, List<Term> sizes) implements Type {
    public Named(Symbol symbol) {
      this(symbol, List.of(), List.of());
    }
  }

  /** {@code ?[sizes].body}: each value of the type has sizes of its own. */
  record Exists(List<Symbol> sizes, Type body) implements Type {}
}
