package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a reduction of rows, by an operator that maps another over them, into a reduction of each
 * column by that other. A GPU's threads exchange scalars far more cheaply than arrays.
 */
final class Columns {
  private final Builder out = new Builder();
  private final Parallel nest;
  private final Sink.Reduce sink;

  /** The operator's only statement. */
  private final Parallel map;

  private Columns(Parallel nest, Sink.Reduce sink, Parallel map) {
    this.nest = nest;
    this.sink = sink;
    this.map = map;
  }

  static Optional<Body> plan(Parallel nest) {
    if (nest.scans()
        || nest.sinks().size() != 1
        || !(nest.sinks().getFirst() instanceof Sink.Reduce sink)) {
      return Optional.empty();
    }
    Body operator = sink.combiner().operator().body();
    if (operator.statements().size() != 1
        || !operator.statements().getFirst().results().equals(operator.results())
        || !(operator.statements().getFirst().expression() instanceof Parallel map
            && Nests.isMap(map))) {
      return Optional.empty();
    }
    var columns = new Columns(nest, sink, map);
    return columns.isElementwise()
        ? Optional.of(columns.out.body(columns::choose))
        : Optional.empty();
  }

  private boolean isElementwise() {
    Set<Variable> used = FreeVariables.in(walker -> walker.body(scalarBody()));
    return !used.contains(map.axes().getFirst().index())
        && Collections.disjoint(used, sink.combiner().operator().parameters());
  }

  /** Whether a statement reads one of the operator's rows at the map's own point. */
  private boolean readsElement(Statement statement) {
    return statement.expression() instanceof Index index
        && sink.combiner().operator().parameters().contains(index.array())
        && index.subscripts().equals(Subscript.at(List.of(map.axes().getFirst().index())));
  }

  private Body scalarBody() {
    return new Body(
        Lists.filter(map.statements(), statement -> !readsElement(statement)),
        Lists.flatMap(map.sinks(), Sink::operands));
  }

  /** The neutral element comes from the first column, so there must be one. */
  private List<Variable> choose() {
    return out.branch(
        out.apply(Operator.LESS, Atom.of(0), map.axes().getFirst().size()),
        out.body(this::byColumn),
        out.body(() -> out.parallel(nest.at(Level.THREADS))));
  }

  private List<Variable> byColumn() {
    List<Variable> indices = Lists.map(nest.axes(), Axis::index);
    boolean cheap = nest.statements().stream().allMatch(Nests::isCheap);
    List<Variable> collected =
        cheap ? List.of() : out.parallel(nest.with(nest.statements(), collect()));
    Combiner scalar = scalarCombiner();
    Axis column = Axis.over(map.axes().getFirst().size());
    List<Variable> here = List.of(column.index());
    Body point =
        out.body(
            () -> {
              if (!cheap) {
                return Lists.map(
                    collected, (Variable rows) -> out.index(rows, Lists.concat(indices, here)));
              }
              nest.statements().forEach(out::emit);
              return Lists.map(sink.values(), (Atom row) -> out.index((Variable) row, here));
            });
    List<Axis> axes =
        Lists.concat(
            nest.axes().subList(0, indices.size() - 1), List.of(column, nest.axes().getLast()));
    List<Sink> sinks = List.of(new Sink.Reduce(scalar, point.results()));
    return out.parallel(new Parallel(Level.OPEN, axes, point.statements(), sinks, nest.origin()));
  }

  private List<Sink> collect() {
    return Lists.zip(
        sink.values(),
        sink.combiner().neutral(),
        (Atom row, Atom neutral) -> new Sink.Collect(row, neutral.type()));
  }

  private Combiner scalarCombiner() {
    Combiner old = sink.combiner();
    List<Atom> neutral =
        Lists.map(old.neutral(), (Atom row) -> out.index((Variable) row, List.of(Atom.of(0))));
    List<Variable> rows = old.operator().parameters();
    return new Combiner(
        out.lambda(
            Lists.map(rows, (Variable row) -> row.type().row(1)),
            elements -> {
              var copy = new Rewriter(out);
              for (Statement read : Lists.filter(map.statements(), this::readsElement)) {
                copy.replace(
                    read.result(), elements.get(rows.indexOf(((Index) read.expression()).array())));
              }
              return copy.inline(scalarBody());
            }),
        neutral,
        old.commutative());
  }
}
