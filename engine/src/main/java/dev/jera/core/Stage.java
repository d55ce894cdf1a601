package dev.jera.core;

/** How far a program has come. Each stage keeps the promises of those before it. */
public enum Stage {
  /** Fresh from the front end. */
  ELABORATED,
  /** Has no {@code Derivative} and no {@code CustomAdjoint}. */
  DIFFERENTIATED,
  /** Every {@code Parallel} has a level, and may have several axes. */
  EXTRACTED,
  /** Has only the operations that back ends implement. */
  EXPANDED;

  public boolean reached(Stage other) {
    return compareTo(other) >= 0;
  }
}
