package dev.jera.syntax;

import dev.jera.diagnostic.Span;

/** What drives a loop. */
public sealed interface LoopForm {
  /** {@code for counter < bound}. The span is the counter's, which may be {@code _}. */
  record Count(Span span, String counter, Expression bound) implements LoopForm {}

  /** {@code for element in array}. */
  record Each(Pattern element, Expression array) implements LoopForm {}

  /** {@code while condition}. */
  record While(Expression condition) implements LoopForm {}
}
