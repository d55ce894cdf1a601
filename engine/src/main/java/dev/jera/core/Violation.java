package dev.jera.core;

import org.jspecify.annotations.Nullable;

/** A broken invariant, on its way out to the verifier's caller. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  private transient @Nullable Statement statement;

  Violation(String rule) {
    super(rule);
  }

  static void unless(boolean holds, String rule) {
    if (!holds) {
      throw new Violation(rule);
    }
  }

  /** Notes the statement, unless one inside it is at fault. */
  Violation within(Statement enclosing) {
    if (statement == null) {
      statement = enclosing;
    }
    return this;
  }

  /** The text of the smallest piece that is known to be at fault. */
  String place(Definition definition) {
    return statement == null ? Printer.print(definition) : Printer.print(statement);
  }
}
