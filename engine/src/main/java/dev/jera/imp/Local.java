package dev.jera.imp;

import dev.jera.scalar.Primitive;

/** A scalar variable. */
public final class Local implements Slot, Term {
  private final String name;
  private final Primitive type;

  public Local(String name, Primitive type) {
    this.name = name;
    this.type = type;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Primitive type() {
    return type;
  }

  @Override
  public String toString() {
    return name;
  }
}
