package dev.jera.check;

import dev.jera.scalar.Primitive;
import dev.jera.typed.Pattern;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a value that no pattern matches, after Maranget, "Warnings for pattern matching" (2007).
 * Each row of a matrix is a case, and each column a part of the value still to be examined.
 */
final class Coverage {
  private Coverage() {}

  /** Such a value, written as a pattern, or null if the patterns cover their type. */
  static @Nullable String unmatched(List<Pattern> patterns) {
    if (patterns.stream().anyMatch(Coverage::matchesAnything)) {
      return null;
    }
    List<String> found =
        unmatched(Lists.map(patterns, List::of), List.of(patterns.getFirst().type()));
    return found == null ? null : found.getFirst();
  }

  /** The patterns directly inside a pattern, with fields in the order of their type. */
  static List<Pattern> parts(Pattern pattern) {
    return switch (pattern) {
      case Pattern.Variable _, Pattern.Wildcard _, Pattern.Scalar _ -> List.of();
      case Pattern.Product product ->
          Lists.map(
              ((Type.Product) product.type()).fields().keySet(),
              name -> Objects.requireNonNull(product.fields().get(name)));
      case Pattern.Constructor constructor -> constructor.payload();
    };
  }

  private static boolean matchesAnything(Pattern pattern) {
    return isWildcard(pattern)
        || (pattern instanceof Pattern.Product product
            && product.fields().values().stream().allMatch(Coverage::matchesAnything));
  }

  private static boolean isWildcard(Pattern pattern) {
    return pattern instanceof Pattern.Variable || pattern instanceof Pattern.Wildcard;
  }

  private static @Nullable List<String> unmatched(List<List<Pattern>> rows, List<Type> columns) {
    if (rows.isEmpty()) {
      return Collections.nCopies(columns.size(), "_");
    }
    if (rows.stream().anyMatch(row -> row.stream().allMatch(Coverage::matchesAnything))) {
      return null;
    }
    Type type = Types.unwrap(columns.getFirst());
    List<Type> later = Lists.drop(columns, 1);
    Map<String, List<Type>> forms =
        rows.stream().allMatch(row -> isWildcard(row.getFirst())) ? Map.of() : forms(type);
    if (forms.isEmpty()) {
      List<String> rest = unmatched(specialise(rows, "", List.of()), later);
      return rest == null ? null : Lists.concat(List.of("_"), rest);
    }
    for (Map.Entry<String, List<Type>> form : forms.entrySet()) {
      int arity = form.getValue().size();
      List<String> found =
          unmatched(
              specialise(rows, form.getKey(), form.getValue()),
              Lists.concat(form.getValue(), later));
      if (found != null) {
        return Lists.concat(
            List.of(write(type, form.getKey(), found.subList(0, arity))), Lists.drop(found, arity));
      }
    }
    return null;
  }

  /**
   * The forms that a value of a type takes, with their parts. None if they are too many to list.
   */
  private static Map<String, List<Type>> forms(Type type) {
    var forms = new LinkedHashMap<String, List<Type>>();
    if (type instanceof Type.Product) {
      forms.put("()", Types.parts(type));
    } else if (type instanceof Type.Sum sum) {
      sum.constructors().forEach((name, payload) -> forms.put("#" + name, payload));
    } else if (Types.is(type, Primitive.BOOL)) {
      forms.put("false", List.of());
      forms.put("true", List.of());
    }
    return forms;
  }

  /** The rows that match a value of a form in the first column, with that column taken apart. */
  private static List<List<Pattern>> specialise(
      List<List<Pattern>> rows, String form, List<Type> parts) {
    var matching = new ArrayList<List<Pattern>>();
    for (List<Pattern> row : rows) {
      Pattern first = row.getFirst();
      if (isWildcard(first)) {
        matching.add(
            Lists.concat(
                Lists.map(parts, part -> new Pattern.Wildcard(first.span(), part, Uniqueness.NONE)),
                Lists.drop(row, 1)));
      } else if (form(first).equals(form)) {
        matching.add(Lists.concat(parts(first), Lists.drop(row, 1)));
      }
    }
    return matching;
  }

  private static String form(Pattern pattern) {
    return switch (pattern) {
      case Pattern.Variable _, Pattern.Wildcard _ -> "_";
      case Pattern.Scalar scalar -> scalar.value().constant().toString();
      case Pattern.Product _ -> "()";
      case Pattern.Constructor constructor -> "#" + constructor.name();
    };
  }

  private static String write(Type type, String form, List<String> parts) {
    if (type instanceof Type.Product product) {
      return product.isTuple()
          ? "(" + String.join(", ", parts) + ")"
          : "{"
              + String.join(
                  ", ",
                  Lists.zip(
                      List.copyOf(product.fields().keySet()),
                      parts,
                      (name, part) -> name + " = " + part))
              + "}";
    }
    return form
        + String.join(
            "",
            Lists.map(
                parts,
                part ->
                    part.startsWith("#") && part.contains(" ") ? " (" + part + ")" : " " + part));
  }
}
