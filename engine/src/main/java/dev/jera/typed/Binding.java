package dev.jera.typed;

import java.util.List;

/** One {@code let}. */
public sealed interface Binding permits Binding.Value, Definition {
  /** {@code let [sizes] pattern = value}. The sizes are dimensions in the pattern's type. */
  record Value(List<Symbol> sizes, Pattern pattern, Term value) implements Binding {}
}
