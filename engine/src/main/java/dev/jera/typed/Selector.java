package dev.jera.typed;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step into a value. Positions have any signed integer type; a slice's parts are i64. */
public sealed interface Selector {
  /** {@code .name}. */
  record Field(String name) implements Selector {}

  /** {@code [subscripts]}. */
  record Index(List<Subscript> subscripts) implements Selector {}

  /** What is taken of one dimension. */
  sealed interface Subscript {}

  /** One position, which drops the dimension. */
  record At(Term index) implements Subscript {}

  /** {@code start:end:stride}, each of which may be left out. */
  record Slice(@Nullable Term start, @Nullable Term end, @Nullable Term stride)
      implements Subscript {}
}
