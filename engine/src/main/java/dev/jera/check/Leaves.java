package dev.jera.check;

import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;

/**
 * The parts of a value that may share memory, in the order of its type: its arrays, its functions
 * and its values of abstract types. Consumption keeps one entry for each.
 */
final class Leaves {
  private final Map<Type, Integer> counts = new IdentityHashMap<>();

  int count(Type type) {
    if (!hasParts(type)) {
      return type instanceof Type.Scalar ? 0 : 1;
    }
    Integer count = counts.get(type);
    if (count == null) {
      count = count(Types.parts(type));
      counts.put(type, count);
    }
    return count;
  }

  private int count(Collection<Type> types) {
    int count = 0;
    for (Type type : types) {
      count += count(type);
    }
    return count;
  }

  private static boolean hasParts(Type type) {
    return type instanceof Type.Product || type instanceof Type.Sum || type instanceof Type.Exists;
  }

  static List<Type> types(Type type) {
    if (hasParts(type)) {
      return Lists.flatMap(Types.parts(type), Leaves::types);
    }
    return type instanceof Type.Scalar ? List.of() : List.of(type);
  }

  /** A view of the entries of one field. */
  <T> List<T> field(List<T> entries, Type record, String name) {
    SortedMap<String, Type> fields = ((Type.Product) Types.unwrap(record)).fields();
    int start = count(fields.headMap(name).values());
    return entries.subList(start, start + count(Objects.requireNonNull(fields.get(name))));
  }

  /** A view of the entries of one part of a constructor's payload. */
  <T> List<T> payload(List<T> entries, Type sum, String name, int position) {
    SortedMap<String, List<Type>> constructors = ((Type.Sum) Types.unwrap(sum)).constructors();
    List<Type> payload = Objects.requireNonNull(constructors.get(name));
    int start =
        count(Lists.flatMap(constructors.headMap(name).values(), parts -> parts))
            + count(payload.subList(0, position));
    return entries.subList(start, start + count(payload.get(position)));
  }

  /** Whether each leaf is marked. */
  List<Boolean> marked(Type type, Uniqueness marks) {
    if (!marks.fields().isEmpty() && Types.unwrap(type) instanceof Type.Product product) {
      return Lists.flatMap(
          product.fields().entrySet(),
          field -> marked(field.getValue(), marks.field(field.getKey())));
    }
    return Collections.nCopies(count(type), marks.whole());
  }

  /** The inverse of {@link #marked}, as far as marks can say it. */
  Uniqueness marks(Type type, List<Boolean> marked) {
    if (!marked.contains(true)) {
      return Uniqueness.NONE;
    }
    if (marked.contains(false) && Types.unwrap(type) instanceof Type.Product product) {
      var fields = new HashMap<String, Uniqueness>();
      product
          .fields()
          .forEach((name, field) -> fields.put(name, marks(field, field(marked, type, name))));
      return Uniqueness.of(fields);
    }
    return marked.contains(false) ? Uniqueness.NONE : Uniqueness.ALL;
  }
}
