package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one leaf of a value may share. With none, nothing else can reach the leaf.
 *
 * @param closure what is known of a function beyond its type
 */
record Aliases(SequencedSet<Memory> memory, @Nullable Closure closure) {
  static final Aliases NONE = new Aliases(new LinkedHashSet<>(), null);

  /** Who may consume some memory. */
  enum Owner {
    /** The function or the loop body that made it, or was given it to consume. */
    MAKER,
    /** Nobody: it is a parameter without a {@code *}. */
    CALLER,
    /** Nobody: it is a global constant. */
    PROGRAM
  }

  /** Some memory, under the first name that it had. Compared by identity. */
  static final class Memory {
    final String name;
    final Span span;
    final Owner owner;
    final int birth;
    @Nullable Span consumed;

    Memory(String name, Span span, Owner owner, int birth) {
      this.name = name;
      this.span = span;
      this.owner = owner;
      this.birth = birth;
    }
  }

  /** Given {@code arity} more arguments, the function returns a value that is this fresh. */
  record Closure(int arity, Uniqueness fresh) {}

  /** How fresh the result of this function is, given so many arguments. */
  Uniqueness freshAfter(int arguments, Type type) {
    return closure != null && closure.arity() == arguments
        ? closure.fresh()
        : Types.arrows(type).get(arguments - 1).fresh();
  }

  static Aliases of(Collection<Memory> memory) {
    return new Aliases(new LinkedHashSet<>(memory), null);
  }

  static Aliases union(Collection<Aliases> leaves) {
    var memory = new LinkedHashSet<Memory>();
    for (Aliases leaf : leaves) {
      memory.addAll(leaf.memory);
    }
    return new Aliases(memory, null);
  }

  /** Some memory that one of the leaves shares with another, if there is any. */
  static @Nullable Memory sharedWithOthers(List<Aliases> leaves, int position) {
    for (Memory memory : leaves.get(position).memory) {
      for (int i = 0; i < leaves.size(); i++) {
        if (i != position && leaves.get(i).memory.contains(memory)) {
          return memory;
        }
      }
    }
    return null;
  }
}
