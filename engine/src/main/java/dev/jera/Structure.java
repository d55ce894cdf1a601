package dev.jera;

import java.util.List;

/** A type in a {@link Signature} as data, without the names that only abbreviate it. */
public sealed interface Structure {
  record Scalar(ElementType type) implements Structure {}

  /** An array, whose size is as the program writes it, or empty. */
  record Array(String size, Structure row) implements Structure {}

  /** A record, or a tuple, whose fields are named 0, 1 and so on. */
  record Product(List<Field> fields, boolean isTuple) implements Structure {}

  record Field(String name, Structure structure) {}

  /** A sum or an abstract type. */
  record Other(String type) implements Structure {}
}
