package dev.jera.conformance.generated;

import java.util.ArrayList;
import java.util.List;

/**
 * The type of a generated expression: a primitive type under some sizes, each a name or a number.
 */
record Shape(String element, List<String> sizes) {
  static final Shape BOOL = of("bool");
  static final Shape I64 = of("i64");

  static Shape of(String element, String... sizes) {
    return new Shape(element, List.of(sizes));
  }

  boolean isScalar() {
    return sizes.isEmpty();
  }

  String size() {
    return sizes.getFirst();
  }

  Shape row() {
    return new Shape(element, sizes.subList(1, sizes.size()));
  }

  Shape times(String size) {
    var longer = new ArrayList<>(sizes);
    longer.addFirst(size);
    return new Shape(element, longer);
  }

  /** The plainest expression of this type. */
  String plain() {
    if (isScalar()) {
      return equals(BOOL) ? "true" : "1" + element;
    }
    return "(replicate " + size() + " " + row().plain() + ")";
  }

  @Override
  public String toString() {
    return isScalar() ? element : "[" + size() + "]" + row();
  }
}
