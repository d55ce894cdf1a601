package dev.jera.core;

import dev.jera.util.Lists;
import java.util.List;

/**
 * An associative operator on tuples, with its neutral element. The operator takes all the left
 * values and then all the right ones, and keeps their shapes. Neither part uses anything that is
 * bound by the {@code Parallel} that it combines for.
 */
public record Combiner(Lambda operator, List<Atom> neutral, boolean commutative) {
  public List<Variable> left() {
    return operator.parameters().subList(0, neutral.size());
  }

  public List<Variable> right() {
    return Lists.drop(operator.parameters(), neutral.size());
  }
}
