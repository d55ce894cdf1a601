package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;

/**
 * Turns a sum of matrices, each made from a few vectors, into a sum of matrix products. The points
 * are taken in {@link Tiles}, whose vectors are collected. No matrix is built for a single point.
 */
final class OuterProducts extends Rewriter {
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
    if (!suits(sum)) {
      return sum;
    }
    var tiles = new Tiles(algebra, sum);
    return tiles.cut(
        tiles.plentiful(),
        (within, point) ->
            new Interchange(algebra, within, point.statements())
                .write(
                    Interchange.Output.sums(point.results(), sum.types()),
                    sum.origin(),
                    algebra::parallel));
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
            .changes(Interchange.Output.sums(terms, sum.types()));
  }
}
