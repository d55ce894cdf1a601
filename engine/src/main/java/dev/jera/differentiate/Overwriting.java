package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.DIVIDE;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.NOT_EQUAL;
import static dev.jera.scalar.Operator.OR;
import static dev.jera.scalar.Operator.SELECT;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Replay;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The adjoints of bins that are overwritten. What was there keeps the adjoint of each place that is
 * not written. Values that are written to one place must be equal, and only one adjoint goes to
 * them.
 */
record Overwriting(Algebra out, Ledger ledger) {
  /** Gives the adjoints of a scatter's values, from its index and the place that it writes. */
  BiFunction<Atom, List<Atom>, List<Atom>> scattered(
      Parallel parallel, Sink.Scatter scatter, List<Atom> adjoints) {
    Bins bins = scatter.bins();
    List<Type> rows = Lists.map(bins.arrays(), array -> array.type().row(bins.rank()));
    Variable blank = out.blank(new Type(Primitive.I64, bins.shape()));
    List<Atom> index = List.of(parallel.axes().getFirst().index());
    Atom writers = rescatter(parallel, scatter, List.of(blank), index).getFirst();
    ledger.add(bins.arrays(), rescatter(parallel, scatter, adjoints, out.zeros(rows)));
    return (point, place) ->
        out.orZeros(
            out.inRange(place, bins.shape()),
            rows,
            () ->
                out.orZeros(
                    out.apply(EQUAL, out.index((Variable) writers, place), point),
                    rows,
                    () -> out.at(adjoints, place)));
  }

  private List<Variable> rescatter(
      Parallel parallel, Sink.Scatter scatter, List<? extends Atom> arrays, List<Atom> values) {
    var bins =
        new Bins(Lists.map(arrays, Variable.class::cast), scatter.bins().rank(), Optional.empty());
    Sink sink = new Sink.Scatter(bins, scatter.indices(), values);
    return out.parallel(
        new Replay(out).parallel(parallel.with(parallel.statements(), List.of(sink))));
  }

  /**
   * Gives the adjoints of the values that are written to an accumulator. Its writers have no
   * identity, so those whose values a place ends up with share its adjoint equally.
   */
  Function<Contribute, List<Atom>> accumulated(
      Accumulate accumulate, List<Variable> filled, List<Atom> adjoints) {
    Variable counts = countWriters(accumulate, filled);
    ledger.add(
        accumulate.bins().arrays(),
        byCount(
            adjoints,
            counts,
            (adjoint, count) ->
                out.apply(
                    SELECT,
                    out.apply(EQUAL, count, Atom.of(0)),
                    adjoint,
                    out.zero(adjoint.type()))));
    List<Atom> shared =
        byCount(
            adjoints,
            counts,
            (adjoint, count) ->
                adjoint.primitive().isFloat()
                    ? out.apply(DIVIDE, adjoint, out.convert(adjoint.primitive(), count))
                    : adjoint);
    return write ->
        out.orZeros(
            stands(write, filled),
            Algebra.types(write.values()),
            () -> out.gather(shared, write.indices()));
  }

  /** Whether no other scalar has taken the place of one that is written. */
  private Atom stands(Contribute write, List<Variable> filled) {
    Atom stands = Atom.of(true);
    List<Atom> kept = out.gather(filled, write.indices());
    for (int k = 0; k < kept.size(); k++) {
      if (kept.get(k).type().rank() == 0) {
        Atom isNan = out.apply(NOT_EQUAL, kept.get(k), kept.get(k));
        Atom same = out.apply(EQUAL, kept.get(k), write.values().get(k));
        stands = out.apply(AND, stands, out.apply(OR, same, isNan));
      }
    }
    return stands;
  }

  private List<Atom> byCount(List<Atom> arrays, Variable counts, BinaryOperator<Atom> element) {
    int rank = counts.type().rank();
    return Lists.map(
        arrays,
        array ->
            out.generate(
                array.type().shape(),
                point ->
                    element.apply(
                        out.index((Variable) array, point),
                        out.index(counts, point.subList(0, rank)))));
  }

  private Variable countWriters(Accumulate accumulate, List<Variable> filled) {
    var type = new Type(Primitive.I64, accumulate.bins().shape());
    var bins =
        new Bins(
            List.of((Variable) out.zero(type)),
            type.rank(),
            Optional.of(out.combiner(ADD, Atom.of(0))));
    var counting =
        new Rewriter(out) {
          @Override
          public Expression expression(Expression old) {
            Expression copy = super.expression(old);
            if (copy instanceof Contribute write && write.handle().equals(accumulate.handle())) {
              Atom count = out.convert(Primitive.I64, stands(write, filled));
              return new Contribute(write.handle(), write.indices(), List.of(count));
            }
            return copy;
          }
        };
    Body body = counting.body(new Body(accumulate.body().statements(), List.of()));
    return out.let(
        "writers",
        type,
        new Replay(out).expression(new Accumulate(accumulate.handle(), bins, body)));
  }
}
