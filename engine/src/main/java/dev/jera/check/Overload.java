package dev.jera.check;

import dev.jera.scalar.Primitive;
import org.jspecify.annotations.Nullable;

/** The primitive types that a literal or a built-in operator may have. */
enum Overload {
  PRIMITIVE("a number or bool"),
  NUMBER("a number"),
  FLOAT("a floating-point number"),
  INTEGER_OR_BOOL("an integer or bool"),
  INTEGER("an integer"),
  SIGNED("a signed integer");

  final String description;

  Overload(String description) {
    this.description = description;
  }

  boolean admits(Primitive type) {
    return switch (this) {
      case PRIMITIVE -> true;
      case NUMBER -> type != Primitive.BOOL;
      case FLOAT -> type.isFloat();
      case INTEGER_OR_BOOL -> !type.isFloat();
      case INTEGER -> type.isInteger();
      case SIGNED -> type.isSigned();
    };
  }

  /** The types that both admit, or null if there are none. */
  @Nullable Overload intersect(Overload other) {
    if (compareTo(other) > 0) {
      return other.intersect(this);
    }
    if (this == FLOAT && other != FLOAT) {
      return null;
    }
    return this == NUMBER && other == INTEGER_OR_BOOL ? INTEGER : other;
  }

  /** What it is when nothing decides. */
  Primitive fallback() {
    return this == FLOAT ? Primitive.F64 : Primitive.I32;
  }
}
