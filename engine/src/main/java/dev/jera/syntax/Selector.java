package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** One step into a value, in an update or a section. */
public sealed interface Selector {
  Span span();

  /** {@code .name}. */
  record Field(Span span, String name) implements Selector {}

  /** {@code [subscripts]}. */
  record Index(Span span, List<Subscript> subscripts) implements Selector {}
}
