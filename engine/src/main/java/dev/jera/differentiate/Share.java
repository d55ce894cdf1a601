package dev.jera.differentiate;

import dev.jera.core.Atom;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.util.Lists;
import java.util.List;

/**
 * Something to add to the adjoint of a place.
 *
 * @param guards the conditions and counts of the scopes that the share has come out of. If they
 *     kept the place from being read, the value is zero and the place may not exist.
 */
record Share(Place place, Atom value, List<Atom> guards) {
  /** The same share of the array that a slice or a transposition is a view of. */
  Share through(Algebra out, Expression view) {
    if (view instanceof Index(Variable array, List<Subscript> subscripts)) {
      return new Share(Place.of(array, subscripts).select(out, place.subscripts()), value, guards);
    }
    var transpose = (Transpose) view;
    List<Integer> order = transpose.order();
    var original =
        new Place(
            transpose.array(),
            Lists.tabulate(order.size(), d -> place.subscripts().get(order.indexOf(d))));
    return new Share(original, arrange(out, Lists.map(place.ranges(), order::get), value), guards);
  }

  /**
   * Transposes a value, whose dimensions stand for the given ones of an array, into their order.
   */
  static Atom arrange(Algebra out, List<Integer> dimensions, Atom value) {
    List<Integer> sorted = dimensions.stream().sorted().toList();
    return sorted.equals(dimensions)
        ? value
        : out.transpose((Variable) value, Lists.map(sorted, dimensions::indexOf));
  }
}
