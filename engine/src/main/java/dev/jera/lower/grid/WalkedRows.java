package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;

import dev.jera.core.Expression;
import dev.jera.core.Expression.Index;
import dev.jera.core.FreeVariables;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.imp.PointerGroups;
import dev.jera.imp.Term;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Arguments of a map in which each thread walks a long row of its own. A warp would read those a
 * few bytes from each cache line at a time, so they are first copied with the thread index
 * innermost.
 */
final class WalkedRows extends Walker {
  /** The cache keeps up with shorter rows. */
  private static final long SHORTEST_BYTES = 256;

  private final Points points;
  private final Lowering lowering;
  private final Subscript own;

  /** For each array, the dimension that neighbouring threads differ in. */
  private final Map<Variable, Integer> dimensions = new LinkedHashMap<>();

  private WalkedRows(Points points) {
    this.points = points;
    this.lowering = points.lowering();
    this.own = new Subscript.At(points.parallel().axes().getLast().index());
  }

  /** Writes the test whether copying pays, a launch on the copies, and the other way. */
  static void launchOr(Point point, Runnable onCopies, Runnable otherwise) {
    var rows = new WalkedRows(point.points);
    Expression.Parallel parallel = point.points.parallel();
    rows.statements(parallel.statements());
    Set<Variable> free = FreeVariables.in(walker -> walker.expression(parallel));
    var groups = new PointerGroups(point.whole);
    rows.dimensions
        .keySet()
        .removeIf(
            array ->
                !free.contains(array)
                    || !rows.lowering.view(array).strides().getLast().equals(ONE)
                    || groups.isWritten(rows.lowering.view(array).pointer()));
    boolean possible = !rows.dimensions.isEmpty() && new Accesses(point).hasLoops();
    rows.lowering
        .code()
        .branch(possible ? rows.pays() : FALSE, () -> rows.withCopies(onCopies), otherwise);
  }

  @Override
  public void expression(Expression expression) {
    if (expression instanceof Index(Variable array, List<Subscript> subscripts)
        && subscripts.contains(own)
        && subscripts.indexOf(own) < array.type().rank() - 1) {
      dimensions.putIfAbsent(array, subscripts.indexOf(own));
    }
    super.expression(expression);
  }

  /** Each row must be long, and the kernel must do enough to have read all of each array. */
  private Term pays() {
    Term threads = lowering.code().let("threads", product(points.sizes()));
    Term work = multiply(threads, points.work());
    Term pays = lessOrEqual(literal(lowering.target().saturation() / 8), threads);
    for (Map.Entry<Variable, Integer> entry : dimensions.entrySet()) {
      List<Term> shape = lowering.view(entry.getKey()).shape();
      Term row = product(Lists.drop(shape, entry.getValue() + 1));
      Term isLong = lessOrEqual(literal(SHORTEST_BYTES / entry.getKey().primitive().bytes()), row);
      pays = and(pays, and(isLong, lessOrEqual(product(shape), work)));
    }
    return pays;
  }

  private void withCopies(Runnable launch) {
    List<Variable> arrays = List.copyOf(dimensions.keySet());
    List<Value> originals = lowering.values(arrays);
    dimensions.forEach(
        (array, dimension) -> {
          List<Integer> all = Lists.tabulate(array.type().rank(), d -> d);
          List<Integer> order =
              Lists.concat(Lists.filter(all, d -> !d.equals(dimension)), List.of(dimension));
          View copy = lowering.copy(lowering.view(array).transpose(order));
          lowering.bind(array, copy.transpose(Lists.map(all, order::indexOf)));
        });
    launch.run();
    lowering.bind(arrays, originals);
  }
}
