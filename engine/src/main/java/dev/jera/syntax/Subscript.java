package dev.jera.syntax;

import org.jspecify.annotations.Nullable;

/** What is taken of one dimension of an array. */
public sealed interface Subscript {
  /** One position, which drops the dimension. */
  record At(Expression index) implements Subscript {}

  /** {@code start:end:stride}, each of which may be left out. */
  record Slice(@Nullable Expression start, @Nullable Expression end, @Nullable Expression stride)
      implements Subscript {}
}
