package dev.jera.core;

import dev.jera.scalar.Primitive;
import java.util.List;

/** A name for a value. Compared by identity; the text is only for people. */
public final class Variable implements Atom {
  private final String name;
  private final Type type;

  public Variable(String name, Type type) {
    this.name = name;
    this.type = type;
  }

  public Variable(String name, Primitive type) {
    this(name, Type.of(type));
  }

  public String name() {
    return name;
  }

  @Override
  public Type type() {
    return type;
  }

  public List<Atom> shape() {
    return type.shape();
  }

  public boolean isArray() {
    return type.rank() > 0;
  }

  @Override
  public String toString() {
    return name;
  }
}
