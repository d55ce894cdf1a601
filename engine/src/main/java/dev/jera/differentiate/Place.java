package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** A scalar, or a part of an array with a subscript for every dimension. */
record Place(Variable base, List<Subscript> subscripts) {
  private static final Atom ZERO = Atom.of(0);
  private static final Atom ONE = Atom.of(1);

  static Place whole(Variable base) {
    return of(base, List.of());
  }

  /** From subscripts for the outer dimensions. */
  static Place of(Variable base, List<Subscript> outer) {
    List<Subscript> inner = Lists.map(Lists.drop(base.shape(), outer.size()), Subscript::whole);
    return new Place(base, Lists.concat(outer, inner));
  }

  Type type() {
    return Subscript.select(base.type(), subscripts);
  }

  boolean isWhole() {
    return equals(whole(base));
  }

  /** Every atom in the subscripts. */
  List<Atom> atoms() {
    return Lists.flatMap(subscripts, Place::atoms);
  }

  static List<Atom> atoms(Subscript subscript) {
    return switch (subscript) {
      case Subscript.At at -> List.of(at.index());
      case Subscript.Range range -> List.of(range.start(), range.count(), range.step());
    };
  }

  Place with(int dimension, Subscript subscript) {
    var changed = new ArrayList<>(subscripts);
    changed.set(dimension, subscript);
    return new Place(base, changed);
  }

  /** The dimensions of the base that this part keeps. */
  List<Integer> ranges() {
    return Lists.filter(
        Lists.tabulate(subscripts.size(), d -> d),
        d -> subscripts.get(d) instanceof Subscript.Range);
  }

  /** A part of this part, by a subscript for each of its dimensions. */
  Place select(Algebra out, List<Subscript> inner) {
    var composed = new ArrayList<>(subscripts);
    Lists.pairwise(
        ranges(),
        inner,
        (d, subscript) ->
            composed.set(d, compose(out, (Subscript.Range) composed.get(d), subscript)));
    return new Place(base, composed);
  }

  private static Subscript compose(Algebra out, Subscript.Range outer, Subscript inner) {
    return switch (inner) {
      case Subscript.At at -> new Subscript.At(position(out, outer, at.index()));
      case Subscript.Range range ->
          new Subscript.Range(
              position(out, outer, range.start()),
              range.count(),
              times(out, outer.step(), range.step()));
    };
  }

  private static Atom position(Algebra out, Subscript.Range range, Atom index) {
    if (index.equals(ZERO)) {
      return range.start();
    }
    Atom distance = times(out, index, range.step());
    return range.start().equals(ZERO) ? distance : out.apply(ADD, range.start(), distance);
  }

  private static Atom times(Algebra out, Atom a, Atom b) {
    return a.equals(ONE) ? b : b.equals(ONE) ? a : out.apply(MULTIPLY, a, b);
  }

  /** Whether the part lies within the array. */
  Atom fits(Algebra out) {
    var ends = new ArrayList<Atom>();
    var sizes = new ArrayList<Atom>();
    Lists.pairwise(
        subscripts,
        base.shape(),
        (subscript, size) -> {
          if (!subscript.equals(Subscript.whole(size))) {
            ends.add(atoms(subscript).getFirst());
            sizes.add(size);
            if (subscript instanceof Subscript.Range range) {
              ends.add(position(out, range, out.apply(SUBTRACT, range.count(), ONE)));
              sizes.add(size);
            }
          }
        });
    return out.inRange(ends, sizes);
  }
}
