package dev.jera.core;

import java.util.List;
import java.util.Optional;

/**
 * Arrays that are written at computed places, in no set order. Writes out of range are ignored.
 *
 * @param rank how many outer dimensions, which the arrays share, pick a place
 * @param combiner how a histogram joins a value to what is there; a scatter has none and overwrites
 */
public record Bins(List<Variable> arrays, int rank, Optional<Combiner> combiner) {
  public List<Atom> shape() {
    return arrays.getFirst().shape().subList(0, rank);
  }
}
