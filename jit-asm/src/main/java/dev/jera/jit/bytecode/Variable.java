package dev.jera.jit.bytecode;

/** A local variable of one method. It is zero or null until it is first set. */
public final class Variable implements Expression {
  private final Class<?> type;
  final int position;
  boolean surelySet;
  boolean readEarly;

  Variable(Class<?> type, int position) {
    this.type = type;
    this.position = position;
  }

  @Override
  public Class<?> type() {
    return type;
  }

  /** Whether some path through the code so far reads the variable without having set it. */
  public boolean isReadEarly() {
    return readEarly;
  }
}
