package dev.jera.optimise;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.MIN;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.QUOTIENT;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Type;
import dev.jera.core.Work;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Takes the points of a sum a tile at a time. What is collected for each point of a tile then stays
 * in one core's cache.
 */
final class Tiles {
  static final long USUAL = 128;
  private static final long SHORTEST = 32;

  /** Tiles grow only once there are enough for any machine's threads. */
  private static final long TILES = 32;

  /** The most elements of a tile's sums for each of its points. */
  private static final long SUMS_PER_POINT = 64;

  private final Algebra out;
  private final Parallel sum;

  Tiles(Algebra out, Parallel sum) {
    this.out = out;
    this.sum = sum;
  }

  /** A length that leaves tiles for every thread. */
  Atom plentiful() {
    Atom share = out.apply(QUOTIENT, sum.sizes().getFirst(), Atom.of(TILES));
    return out.apply(MIN, out.apply(MAX, share, Atom.of(SHORTEST)), Atom.of(USUAL));
  }

  /** A length at which the tiles' own sums take little time and memory, however large they are. */
  Atom outweighingSums() {
    Atom most = Atom.of(0);
    for (Type type : sum.types()) {
      Atom elements = type.shape().stream().reduce(Atom.of(1), (a, b) -> Work.times(out, a, b));
      most = out.apply(MAX, most, elements);
    }
    Atom extra = out.apply(QUOTIENT, most, Atom.of(USUAL * SUMS_PER_POINT));
    return out.apply(MULTIPLY, out.apply(ADD, extra, Atom.of(1)), Atom.of(USUAL));
  }

  /** The function writes the sums over one tile, given its axis and the terms at one point. */
  Parallel cut(Atom length, BiFunction<Axis, Body, List<Atom>> sums) {
    Atom size = sum.sizes().getFirst();
    Atom padded = out.apply(ADD, size, out.apply(SUBTRACT, length, Atom.of(1)));
    Axis tiles = Axis.over(out.apply(QUOTIENT, padded, length));
    Body tile =
        out.body(
            () -> {
              Atom start = out.apply(MULTIPLY, tiles.index(), length);
              Axis within = Axis.over(out.apply(MIN, length, out.apply(SUBTRACT, size, start)));
              return sums.apply(
                  within, out.body(() -> terms(out.apply(ADD, start, within.index()))));
            });
    List<Sink> sinks =
        Lists.zip(
            sum.sinks(),
            sum.bySink(tile.results()),
            (sink, totals) -> new Sink.Reduce(((Sink.Reduce) sink).combiner(), totals));
    return new Parallel(sum.level(), List.of(tiles), tile.statements(), sinks, sum.origin());
  }

  private List<Atom> terms(Atom point) {
    var copy = new Rewriter(out);
    copy.replace(sum.axes().getFirst().index(), point);
    return copy.inline(new Body(sum.statements(), Lists.flatMap(sum.sinks(), Sink::operands)));
  }
}
