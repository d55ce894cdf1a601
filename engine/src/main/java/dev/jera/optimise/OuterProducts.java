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
import dev.jera.core.Definition;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Type;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;

/**
 * Turns a sum of matrices, each made from a few vectors, into a sum of matrix products. The points
 * are taken a tile at a time: their vectors are collected, and {@link Interchange} then makes each
 * element one sum over the tile. No matrix is built for a single point.
 */
final class OuterProducts extends Rewriter {
  private static final long SHORTEST_TILE = 32;
  private static final long LONGEST_TILE = 256;

  /** Tiles grow only once there are enough for any machine's threads. */
  private static final long TILES = 32;

  private final Algebra algebra;

  private OuterProducts(Algebra out) {
    super(out);
    this.algebra = out;
  }

  static Optional<Definition> run(Definition definition) {
    if (!Statements.contain(
        definition.body().statements(), one -> one instanceof Parallel sum && suits(sum))) {
      return Optional.empty();
    }
    return Optional.of(new OuterProducts(new Algebra()).definition(definition));
  }

  @Override
  public Parallel parallel(Parallel old) {
    Parallel sum = super.parallel(old);
    return suits(sum) ? tiled(sum) : sum;
  }

  private static boolean suits(Parallel sum) {
    if (sum.scans()
        || !sum.origin().hints().isEmpty()
        || !sum.sinks().stream()
            .allMatch(
                sink -> sink instanceof Sink.Reduce reduce && Algebra.adds(reduce.combiner()))) {
      return false;
    }
    List<Atom> terms = Lists.flatMap(sum.sinks(), Sink::operands);
    int rank = terms.stream().mapToInt(term -> term.type().rank()).max().orElse(0);
    // A term that is read from a larger array shares nothing with its neighbours.
    return rank > 1
        && FreeVariables.in(walker -> walker.expression(sum)).stream()
            .allMatch(used -> used.type().rank() <= rank)
        && !Statements.contain(sum.statements(), Contribute.class::isInstance)
        && new Interchange(new Algebra(), sum.axes().getFirst(), sum.statements())
            .changes(outputs(sum, terms));
  }

  private static List<Interchange.Output> outputs(Parallel sum, List<Atom> terms) {
    return Lists.zip(
        terms, sum.types(), (Atom term, Type row) -> new Interchange.Output(term, row, true));
  }

  private Parallel tiled(Parallel sum) {
    Atom size = sum.sizes().getFirst();
    Atom share = out.apply(QUOTIENT, size, Atom.of(TILES));
    Atom length =
        out.apply(MIN, out.apply(MAX, share, Atom.of(SHORTEST_TILE)), Atom.of(LONGEST_TILE));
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
    return new Interchange(algebra, within, point.statements())
        .write(outputs(whole, point.results()), whole.origin(), out::parallel);
  }
}
