package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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
    Variable places = unfinished(out, tried.getLast());
    var turn = new Variable("turn", Primitive.I64);
    List<Statement> visit =
        out.scope(
            () -> {
              List<Variable> indices = Lists.map(map.axes(), Axis::index);
              List<Atom> position = position(out, out.index(places, List.of(turn)), map.sizes());
              out.inline(new Lambda(indices, finish), position);
            });
    var count = new Loop.For(turn, places.shape().getFirst());
    var loop = new Loop(List.of(), List.of(), count, new Body(visit, List.of()));
    var bins = new Bins(tried.subList(0, tried.size() - 1), point.size(), Optional.empty());
    var rest = new Body(List.of(new Statement(List.of(), loop)), List.of());
    return out.let("finished", map.types(), new Accumulate(handle, bins, rest));
  }

  /** The row-major places of the flags that are not set. The device finds them. */
  private static Variable unfinished(Builder out, Variable flags) {
    Atom size =
        flags.shape().stream().reduce((a, b) -> out.apply(Operator.MULTIPLY, a, b)).orElseThrow();
    Variable flat = out.reshape(flags, List.of(size));
    Function<Variable, Atom> lacks =
        i -> out.convert(Primitive.I64, out.apply(Operator.NOT, out.index(flat, List.of(i))));
    Atom count =
        out.parallel(
                size, Origin.NONE, i -> List.of(new Sink.Reduce(sum(out), List.of(lacks.apply(i)))))
            .getFirst();
    var bins =
        new Bins(List.of(out.blank(new Type(Primitive.I64, List.of(count)))), 1, Optional.empty());
    Atom none = out.apply(Operator.EQUAL, count, Atom.of(0));
    return out.parallel(
            out.apply(Operator.SELECT, none, Atom.of(0), size),
            Origin.NONE,
            i -> {
              Atom one = lacks.apply(i);
              Atom seen = out.let("seen", one.type(), new Prefix(i, sum(out), List.of(one)));
              Atom place =
                  out.apply(Operator.SUBTRACT, out.apply(Operator.MULTIPLY, seen, one), Atom.of(1));
              return List.of(new Sink.Scatter(bins, List.of(place), List.of(i)));
            })
        .getFirst();
  }

  private static Combiner sum(Builder out) {
    Lambda add =
        out.lambda(
            Collections.nCopies(2, Type.of(Primitive.I64)),
            pair -> List.of(out.apply(Operator.ADD, pair.getFirst(), pair.getLast())));
    return new Combiner(add, List.of(Atom.of(0)), true);
  }

  private static List<Atom> position(Builder out, Atom place, List<Atom> sizes) {
    if (sizes.size() == 1) {
      return List.of(place);
    }
    Atom row = out.apply(Operator.QUOTIENT, place, sizes.getLast());
    return Lists.concat(
        position(out, row, sizes.subList(0, sizes.size() - 1)),
        List.of(out.apply(Operator.REMAINDER, place, sizes.getLast())));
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
