package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Plans a GPU nest whose points make arrays of different sizes. Threads try every point in a fixed
 * amount of room. The host then visits those that did not fit, which are large enough for kernels
 * of their own.
 */
final class Irregular {
  private Irregular() {}

  /** Not for a nest that contributes to an accumulator outside it, since a point may run twice. */
  static Optional<Body> plan(Parallel nest) {
    if (contributesOutside(nest)) {
      return Optional.empty();
    }
    if (!Nests.isMap(nest)) {
      return Distribution.separateSinks(nest);
    }
    var out = new Builder();
    return nest.sinks().isEmpty()
        ? Optional.empty()
        : Optional.of(out.body(() -> tryThenFinish(out, nest)));
  }

  private static List<Variable> tryThenFinish(Builder out, Parallel map) {
    List<Sink> sinks = Lists.concat(map.sinks(), List.of(new Sink.Collect(Atom.of(true))));
    List<Variable> tried =
        out.parallel(map.with(map.statements(), sinks).at(Level.BOUNDED_THREADS));
    List<Atom> point = Lists.map(map.axes(), Axis::index);
    var handle = new Variable("unfinished", Primitive.BOOL);
    var store =
        new Statement(
            List.of(), new Contribute(handle, point, Lists.flatMap(map.sinks(), Sink::operands)));
    var finish = new Body(Lists.concat(map.statements(), List.of(store)), List.of());
    List<Statement> visit =
        out.scope(
            () ->
                out.branch(
                    out.index(tried.getLast(), point), new Body(List.of(), List.of()), finish));
    var bins = new Bins(tried.subList(0, tried.size() - 1), point.size(), Optional.empty());
    var rest = new Body(visit, List.of());
    for (Axis axis : map.axes().reversed()) {
      var loop = new Loop(List.of(), List.of(), new Loop.For(axis.index(), axis.size()), rest);
      rest = new Body(List.of(new Statement(List.of(), loop)), List.of());
    }
    return out.let("finished", map.types(), new Accumulate(handle, bins, rest));
  }

  private static boolean contributesOutside(Parallel nest) {
    Set<Variable> own = Nests.bound(nest);
    return Nests.any(
        nest,
        statement ->
            statement.expression() instanceof Contribute contribute
                && !own.contains(contribute.handle()));
  }
}
