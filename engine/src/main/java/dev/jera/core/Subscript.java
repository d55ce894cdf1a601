package dev.jera.core;

import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** How one dimension is indexed. All atoms are {@code i64}. */
public sealed interface Subscript {
  /** One position; the dimension goes. */
  record At(Atom index) implements Subscript {}

  /** The positions {@code start + k * step} for {@code k} below {@code count}. */
  record Range(Atom start, Atom count, Atom step) implements Subscript {}

  static List<Subscript> at(List<? extends Atom> indices) {
    return Lists.map(indices, At::new);
  }

  static Subscript whole(Atom size) {
    return new Range(Atom.of(0), size, Atom.of(1));
  }

  /** The type of what the subscripts select from the outer dimensions of an array. */
  static Type select(Type array, List<Subscript> subscripts) {
    var kept = new ArrayList<Atom>();
    for (Subscript subscript : subscripts) {
      if (subscript instanceof Range range) {
        kept.add(range.count());
      }
    }
    return array.row(subscripts.size()).arrayOf(kept);
  }
}
