package dev.jera.imp;

import dev.jera.scalar.Primitive;

/** A variable that names a block of elements. */
public final class Pointer implements Slot {
  /** Where a block lives. On a CPU all memory is global. */
  public enum Space {
    GLOBAL,
    /** Seen by one thread block. */
    SHARED,
    /** Seen by one thread, and of constant size. */
    PRIVATE
  }

  private final String name;
  private final Primitive element;
  private final Space space;

  public Pointer(String name, Primitive element, Space space) {
    this.name = name;
    this.element = element;
    this.space = space;
  }

  public Pointer(String name, Primitive element) {
    this(name, element, Space.GLOBAL);
  }

  @Override
  public String name() {
    return name;
  }

  public Primitive element() {
    return element;
  }

  public Space space() {
    return space;
  }

  @Override
  public String toString() {
    return name;
  }
}
