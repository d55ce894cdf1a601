package dev.jera.ownership;

import dev.jera.core.Variable;
import java.util.ArrayList;
import java.util.List;

/** Stands for some memory. Two arrays can overlap only if they have a root in common. */
final class Root {
  /** The depth of memory that no code may overwrite. */
  static final int READ_ONLY = -1;

  /** How many repeated scopes lie around the code that may overwrite the memory. */
  final int depth;

  /** Whether it comes through a parameter, so that overwriting it puts a duty on someone else. */
  final boolean lent;

  /** The arrays that may lie in the memory. */
  final List<Variable> holders = new ArrayList<>();

  boolean consumed;

  Root(int depth, boolean lent) {
    this.depth = depth;
    this.lent = lent;
  }
}
