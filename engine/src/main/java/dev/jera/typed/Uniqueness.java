package dev.jera.typed;

import java.util.Map;
import java.util.TreeMap;

/**
 * Which parts of a type are marked with {@code *}.
 *
 * @param whole whether all of it is
 * @param fields otherwise, the fields of a record that have a mark in them
 */
public record Uniqueness(boolean whole, Map<String, Uniqueness> fields) {
  public static final Uniqueness NONE = new Uniqueness(false, Map.of());
  public static final Uniqueness ALL = new Uniqueness(true, Map.of());

  /** The marks of a record, given those of its fields. */
  public static Uniqueness of(Map<String, Uniqueness> fields) {
    var marked = new TreeMap<String, Uniqueness>();
    for (Map.Entry<String, Uniqueness> field : fields.entrySet()) {
      if (field.getValue().any()) {
        marked.put(field.getKey(), field.getValue());
      }
    }
    return marked.isEmpty() ? NONE : new Uniqueness(false, marked);
  }

  public boolean any() {
    return whole || !fields.isEmpty();
  }

  /** The marks that both have. */
  public Uniqueness and(Uniqueness other) {
    if (whole) {
      return other;
    }
    var common = new TreeMap<>(fields);
    common.replaceAll((name, marks) -> marks.and(other.field(name)));
    return of(common);
  }

  public Uniqueness field(String name) {
    return whole ? ALL : fields.getOrDefault(name, NONE);
  }
}
