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
import dev.jera.util.Lists;
import java.util.List;

/**
 * Takes the points of a sum a tile at a time, and has {@link Interchange} write the sum over each
 * tile. What that collects for each point then stays in one core's cache.
 */
final class Tiles {
  static final long LONGEST = 128;

  /** Tiles grow only once there are enough for any machine's threads. */
  private static final long TILES = 32;

  private final Algebra out;

  Tiles(Algebra out) {
    this.out = out;
  }

  static List<Interchange.Output> outputs(Parallel sum, List<Atom> terms) {
    return Lists.zip(
        terms, sum.types(), (Atom term, Type row) -> new Interchange.Output(term, row, true));
  }

  Parallel cut(Parallel sum, long shortest) {
    Atom size = sum.sizes().getFirst();
    Atom share = out.apply(QUOTIENT, size, Atom.of(TILES));
    Atom length = out.apply(MIN, out.apply(MAX, share, Atom.of(shortest)), Atom.of(LONGEST));
    Atom padded = out.apply(ADD, size, out.apply(SUBTRACT, length, Atom.of(1)));
    Axis tiles = Axis.over(out.apply(QUOTIENT, padded, length));
    Body tile =
        out.body(
            () -> {
              Atom start = out.apply(MULTIPLY, tiles.index(), length);
              return sum(sum, start, out.apply(MIN, length, out.apply(SUBTRACT, size, start)));
            });
    List<Sink> sinks =
        Lists.zip(
            sum.sinks(),
            sum.bySink(tile.results()),
            (sink, totals) -> new Sink.Reduce(((Sink.Reduce) sink).combiner(), totals));
    return new Parallel(sum.level(), List.of(tiles), tile.statements(), sinks, sum.origin());
  }

  /** The sums over some of the points. */
  private List<Atom> sum(Parallel whole, Atom start, Atom count) {
    Axis within = Axis.over(count);
    Body point =
        out.body(
            () -> {
              var copy = new Rewriter(out);
              copy.replace(whole.axes().getFirst().index(), out.apply(ADD, start, within.index()));
              return copy.inline(
                  new Body(whole.statements(), Lists.flatMap(whole.sinks(), Sink::operands)));
            });
    return new Interchange(out, within, point.statements())
        .write(outputs(whole, point.results()), whole.origin(), out::parallel);
  }
}
