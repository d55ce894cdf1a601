package dev.jera.typed;

/** What drives a loop. A bound or an array is evaluated once, after the initial value. */
public sealed interface LoopForm {
  /** {@code for counter < bound}. The counter has the bound's type, which is any integer. */
  record Count(Symbol counter, Term bound) implements LoopForm {}

  /** {@code for element in array}. */
  record Each(Pattern element, Term array) implements LoopForm {}

  /** {@code while condition}. */
  record While(Term condition) implements LoopForm {}
}
