package dev.jera.jit.bytecode;

/** A local variable of one method. It is zero or null until it is first set. */
public final class Variable implements Expression {
  static final int UNPLACED = -1;

  private final Class<?> type;
  int position = UNPLACED;
  boolean surelySet;
  boolean readEarly;

  Variable(Class<?> type) {
    this.type = type;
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
