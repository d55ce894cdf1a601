package dev.jera.core;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;

/** An operand: a variable or a literal. */
public sealed interface Atom permits Variable, Atom.Literal {
  Type type();

  /** The type of a scalar, or of an array's elements. */
  default Primitive primitive() {
    return type().primitive();
  }

  static Atom of(Constant value) {
    return new Literal(value);
  }

  static Atom of(Primitive type, long number) {
    return new Literal(Constant.ofNumber(type, number));
  }

  /** An {@code i64}. */
  static Atom of(long number) {
    return of(Primitive.I64, number);
  }

  static Atom of(boolean value) {
    return new Literal(Constant.of(value));
  }

  record Literal(Constant value) implements Atom {
    @Override
    public Type type() {
      return Type.of(value.type());
    }

    @Override
    public String toString() {
      return value.toString();
    }
  }
}
