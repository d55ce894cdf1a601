package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.runtime.Types;
import java.lang.reflect.Type;

/** A Java value or type does not fit. Whoever knows the parameter adds its name. */
final class Mismatch extends RuntimeException {
  private static final long serialVersionUID = 1;

  Mismatch(String reason) {
    super(reason);
  }

  static Mismatch between(ValueType type, Type java) {
    return new Mismatch(
        JavaTypes.raw(java).getSimpleName() + " cannot stand for " + Types.name(type));
  }
}
