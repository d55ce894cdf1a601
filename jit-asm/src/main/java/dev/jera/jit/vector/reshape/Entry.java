package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The scalar code before lane code: what it computes, what must then hold, and what it allocates.
 */
final class Entry {
  final List<Code> prelude = new ArrayList<>();
  final Set<Term> conditions = new LinkedHashSet<>();
  final List<Code> allocations = new ArrayList<>();

  /** The blocks that have an element for each lane side by side. */
  final Set<Pointer> own = new HashSet<>();

  Term let(String name, Term value) {
    if (value instanceof Term.Literal) {
      return value;
    }
    var local = new Local(name, value.type());
    prelude.add(new Code.Assign(local, value));
    return local;
  }

  /** If the condition fails, the loop runs as scalar code. */
  void require(Term condition) {
    conditions.add(condition);
  }

  void allocate(Pointer block, List<Term> shape) {
    allocations.add(new Code.Allocate(block, shape));
    own.add(block);
  }
}
