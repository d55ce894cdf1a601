package dev.jera.jit.vector.machine;

/** A variable that holds one vector or one mask. Compared by identity. */
public final class Register {
  private final Shape shape;

  public Register(Shape shape) {
    this.shape = shape;
  }

  public Shape shape() {
    return shape;
  }
}
