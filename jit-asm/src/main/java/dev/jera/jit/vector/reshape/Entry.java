package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.jit.vector.analysis.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The scalar code before lane code: what it computes, what must then hold, and what it allocates.
 */
final class Entry {
  final List<Code> prelude = new ArrayList<>();
  final Set<Term> conditions = new LinkedHashSet<>();
  final List<Code> allocations = new ArrayList<>();

  /** The blocks that have an element for each lane side by side. */
  final Set<Pointer> own = new HashSet<>();

  /**
   * For an accumulator that the lanes hold in another form, what makes its value of their result.
   */
  final Map<Local, UnaryOperator<Term>> restorers = new HashMap<>();

  final Sample sample;

  Entry(Sample sample) {
    this.sample = sample;
  }

  Term let(String name, Term value) {
    if (value instanceof Term.Literal) {
      return value;
    }
    var local = new Local(name, value.type());
    prelude.add(new Code.Assign(local, value));
    sample.assign(local, value);
    return local;
  }

  /** If the condition fails, the loop runs as scalar code. */
  void require(Term condition) {
    conditions.add(condition);
  }

  /** Whether the launch that was sampled would run as scalar code. */
  boolean isRefuted() {
    return conditions.stream().anyMatch(sample::refutes);
  }

  /** An accumulator's last value, given what the lanes have made of it. */
  Term total(Local accumulator, Term result) {
    return restorers.getOrDefault(accumulator, UnaryOperator.identity()).apply(result);
  }

  void allocate(Pointer block, List<Term> shape) {
    allocations.add(new Code.Allocate(block, shape));
    own.add(block);
  }
}
