package dev.jera.runtime;

import dev.jera.core.ValueType;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Function;

/** How the types of entry points are written for users. */
public final class Types {
  private Types() {}

  /** The type of a scalar, or of an array of scalars. */
  public static ValueType of(ValueType.Leaf leaf) {
    ValueType type = new ValueType.Scalar(leaf.primitive());
    for (int axis = 0; axis < leaf.rank(); axis++) {
      type = new ValueType.Array("", type);
    }
    return type;
  }

  /** A type without the names that only abbreviate it. */
  public static ValueType visible(ValueType type) {
    return type instanceof ValueType.Named named && !named.isAbstract()
        ? visible(named.structure())
        : type;
  }

  /** Whether a type is a scalar, or an array of scalars of any rank. */
  public static boolean isPlain(ValueType type) {
    ValueType visible = visible(type);
    return visible instanceof ValueType.Array array
        ? isPlain(array.row())
        : visible instanceof ValueType.Scalar;
  }

  /** The sizes of each leaf, as the program writes them. */
  public static List<List<String>> sizes(ValueType type) {
    return switch (type) {
      case ValueType.Scalar _ -> List.of(List.of());
      case ValueType.Array array -> {
        List<List<String>> rows = sizes(array.row());
        List<String> outer = List.of(array.size());
        yield rows.isEmpty() ? List.of(outer) : Lists.map(rows, row -> Lists.concat(outer, row));
      }
      case ValueType.Product product ->
          Lists.flatMap(product.fields(), field -> sizes(field.type()));
      case ValueType.Sum sum ->
          Lists.concat(
              List.of(List.<String>of()),
              Lists.flatMap(
                  Lists.flatMap(sum.constructors(), ValueType.Constructor::payload), Types::sizes));
      case ValueType.Named named -> sizes(named.structure());
    };
  }

  /** The value of a size that is a constant, and another value for any other. */
  public static long constant(String size, long otherwise) {
    return size.matches("\\d{1,18}") ? Long.parseLong(size) : otherwise;
  }

  /** As the program writes it. */
  public static String declared(ValueType type) {
    return write(type, Detail.SIZES);
  }

  /** As the program writes it, but without sizes. */
  public static String name(ValueType type) {
    return write(type, Detail.NAMES);
  }

  /** Text that is the same for two types if a value of one is a value of the other. */
  public static String identity(ValueType type) {
    return write(type, Detail.STRUCTURE);
  }

  private enum Detail {
    SIZES,
    NAMES,
    STRUCTURE
  }

  private static String write(ValueType type, Detail detail) {
    return switch (type) {
      case ValueType.Scalar scalar -> scalar.primitive().toString();
      case ValueType.Array array ->
          "[" + (detail == Detail.SIZES ? array.size() : "") + "]" + atom(array.row(), detail);
      case ValueType.Product tuple when tuple.isTuple() ->
          "(" + join(", ", tuple.fields(), field -> write(field.type(), detail)) + ")";
      case ValueType.Product product ->
          "{"
              + join(
                  ", ",
                  product.fields(),
                  field -> field.name() + ": " + write(field.type(), detail))
              + "}";
      case ValueType.Sum sum ->
          join(
              " | ",
              sum.constructors(),
              variant ->
                  "#" + variant.name() + join("", variant.payload(), t -> " " + atom(t, detail)));
      case ValueType.Named named when detail != Detail.STRUCTURE -> named.name();
      case ValueType.Named named when named.isAbstract() ->
          "(" + named.name() + " = " + write(named.structure(), detail) + ")";
      case ValueType.Named named -> write(named.structure(), detail);
    };
  }

  private static String atom(ValueType type, Detail detail) {
    ValueType shown = detail == Detail.STRUCTURE ? visible(type) : type;
    return shown instanceof ValueType.Sum ? "(" + write(shown, detail) + ")" : write(shown, detail);
  }

  private static <T> String join(String separator, List<T> items, Function<T, String> write) {
    return String.join(separator, Lists.map(items, write));
  }
}
