package dev.jera.differentiate;

import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.MULTIPLY;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Interchange;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The way back through a {@code Parallel} in one of the forms that {@link Separation} leaves. */
final class ParallelReversal {
  private final Reverse reverse;
  private final Notebook out;
  private final Activity activity;
  private final Ledger ledger;

  ParallelReversal(Reverse reverse, Ledger ledger) {
    this.reverse = reverse;
    this.out = reverse.out;
    this.activity = reverse.activity;
    this.ledger = ledger;
  }

  /** Gives the adjoints of a sink's values at a point, from its index and the sink's copy there. */
  private interface Source {
    List<Atom> adjoints(Variable index, Sink sink);
  }

  void backward(Parallel parallel, List<Variable> results) {
    Atom size = parallel.sizes().getFirst();
    for (Statement statement : parallel.statements()) {
      if (statement.expression() instanceof Prefix prefix && activity.hasAny(statement.results())) {
        List<Atom> values = arrays(parallel, prefix.values());
        steps(rules(size, prefix.combiner(), values).scan(results, ledger.adjoints(results)));
        return;
      }
    }
    if (!ledger.hasAny(results)
        || Separation.isLinear(parallel.sinks().getFirst())
        || parallel.sinks().size() > 1) {
      linear(parallel, results);
    } else if (parallel.sinks().getFirst() instanceof Sink.Scatter scatter) {
      histogram(parallel, scatter, ledger.adjoints(results));
    } else {
      var reduce = (Sink.Reduce) parallel.sinks().getFirst();
      Combiner combiner = reduce.combiner();
      List<Atom> adjoints = ledger.adjoints(results);
      steps(rules(size, combiner, arrays(parallel, reduce.values())).reduction(adjoints));
      Atom empty = out.apply(EQUAL, size, Atom.of(0));
      ledger.add(combiner.neutral(), out.orZeros(empty, Algebra.types(results), () -> adjoints));
    }
  }

  private Combination rules(Atom size, Combiner combiner, List<Atom> values) {
    return new Combination(
        reverse.request, out, size, combiner, activity.positions(combiner.left()), values);
  }

  /** The arrays that a bare construct reads its operands from. */
  private static List<Atom> arrays(Parallel bare, List<Atom> operands) {
    var arrays = new HashMap<Atom, Atom>();
    for (Statement statement : bare.statements()) {
      if (statement.expression() instanceof Index index) {
        arrays.put(statement.result(), index.array());
      }
    }
    return Lists.map(operands, operand -> requireNonNull(arrays.get(operand)));
  }

  private void histogram(Parallel bare, Sink.Scatter scatter, List<Atom> adjoints) {
    Bins bins = scatter.bins();
    Combiner combiner = bins.combiner().orElseThrow();
    List<Atom> values = arrays(bare, scatter.values());
    Combination combination = rules(bare.sizes().getFirst(), combiner, values);
    var rules = new Histograms(combination, bins, arrays(bare, scatter.indices()), ledger);
    // Counting zeros gives the right derivative, but one whose own derivative is wrong at zeros.
    if (Algebra.scalarOperator(combiner).equals(Optional.of(MULTIPLY))
        && values.getFirst().primitive().isFloat()
        && reverse.request.isOutermost()) {
      rules.product((Variable) adjoints.getFirst());
    } else {
      steps(rules.general(adjoints));
    }
  }

  /** Goes back through every application of a combiner at once, as through a map. */
  private void steps(Combination.Steps steps) {
    List<Statement> map = out.scope(() -> out.parallel(steps.size(), Origin.NONE, steps.sinks()));
    activity.include(map);
    List<Variable> results = map.getFirst().results();
    Lists.<Variable, Atom>pairwise(results, steps.adjoints(), ledger::set);
    linear((Parallel) map.getFirst().expression(), results);
  }

  private void linear(Parallel parallel, List<Variable> results) {
    List<Optional<Source>> sources =
        Lists.zip(
            parallel.sinks(),
            parallel.bySink(results),
            (sink, own) ->
                ledger.hasAny(own)
                    ? Optional.of(source(parallel, sink, ledger.adjoints(own)))
                    : Optional.empty());
    Parallel copy = activity.renamer(out).parallel(parallel);
    Axis axis = copy.axes().getFirst();
    Ledger inner = ledger.inner(Map.of());
    var exports = new ArrayList<Ledger.Export>();
    Runnable seed =
        () ->
            Lists.pairwise(
                sources,
                copy.sinks(),
                (source, sink) ->
                    source.ifPresent(
                        one -> inner.add(values(sink), one.adjoints(axis.index(), sink))));
    List<Statement> statements =
        out.deeper(
            () -> {
              out.declare(List.of(axis.index()));
              reverse.sweep(inner, copy.statements(), seed);
              exports.addAll(inner.leave(axis));
            });
    List<Interchange.Output> outputs =
        Lists.map(
            exports, one -> new Interchange.Output(one.share().value(), one.row(), one.isSummed()));
    List<Atom> gathered =
        new Interchange(out, axis, statements, reverse.request.mayRegroup())
            .write(outputs, copy.origin(), ledger::accumulate);
    Lists.pairwise(exports, gathered, (export, result) -> ledger.receive(export, axis, result));
  }

  private static List<Atom> values(Sink sink) {
    return sink instanceof Sink.Scatter scatter ? scatter.values() : sink.operands();
  }

  /** Also gives their adjoints to the values that the sink starts from. */
  private Source source(Parallel parallel, Sink sink, List<Atom> adjoints) {
    return switch (sink) {
      case Sink.Collect _ -> (index, _) -> out.at(adjoints, List.of(index));
      case Sink.Reduce reduce -> {
        ledger.add(reduce.combiner().neutral(), adjoints);
        yield (_, _) -> adjoints;
      }
      case Sink.Scatter scatter when scatter.bins().combiner().isPresent() -> {
        ledger.add(scatter.bins().arrays(), adjoints);
        yield (_, copy) -> out.gather(adjoints, ((Sink.Scatter) copy).indices());
      }
      case Sink.Scatter scatter -> {
        var read = new Overwriting(out, ledger).scattered(parallel, scatter, adjoints);
        yield (index, copy) -> read.apply(index, ((Sink.Scatter) copy).indices());
      }
    };
  }
}
