package dev.jera.core;

import java.util.List;

/** Binds the results of an expression. A result's type may mention the results before it. */
public record Statement(List<Variable> results, Expression expression) {
  public Statement(Variable result, Expression expression) {
    this(List.of(result), expression);
  }

  /** The only result. */
  public Variable result() {
    return results.getFirst();
  }
}
