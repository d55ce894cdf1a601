package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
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
    List<Optional<Columns>> all = Lists.map(nest.sinks(), sink -> of(nest, sink));
    if (nest.scans() || all.stream().allMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    return all.size() == 1
        ? all.getFirst().map(columns -> columns.out.body(columns::choose))
        : Optional.of(separately(nest, all));
  }

  private static Optional<Columns> of(Parallel nest, Sink sink) {
    if (!(sink instanceof Sink.Reduce reduce)) {
      return Optional.empty();
    }
    Body operator = reduce.combiner().operator().body();
    return operator.statements().size() == 1
            && operator.statements().getFirst().results().equals(operator.results())
            && operator.statements().getFirst().expression() instanceof Parallel map
            && Nests.isMap(map)
        ? Optional.of(new Columns(nest, reduce, map)).filter(Columns::isElementwise)
        : Optional.empty();
  }

  /** Collects the rows of each such sink, and reduces them in a nest of their own. */
  private static Body separately(Parallel nest, List<Optional<Columns>> all) {
    var out = new Builder();
    List<List<Sink>> groups =
        Lists.zip(
            all, nest.sinks(), (found, sink) -> found.map(Columns::collect).orElse(List.of(sink)));
    Parallel first = nest.with(nest.statements(), Lists.flatMap(groups, group -> group));
    return out.body(
        () -> {
          Iterator<List<Variable>> made = first.bySink(out.parallel(first)).iterator();
          var results = new ArrayList<Variable>();
          for (int i = 0; i < all.size(); i++) {
            List<Variable> own = Lists.flatMap(groups.get(i), _ -> made.next());
            results.addAll(all.get(i).map(columns -> out.parallel(columns.over(own))).orElse(own));
          }
          return results;
        });
  }

  /** The reduction alone, of rows that have been collected. */
  private Parallel over(List<Variable> collected) {
    List<Variable> indices = Lists.map(nest.axes(), Axis::index);
    Body point = out.body(() -> Lists.map(collected, (Variable rows) -> out.index(rows, indices)));
    return nest.with(
        point.statements(), List.of(new Sink.Reduce(sink.combiner(), point.results())));
  }

  private boolean isElementwise() {
    Set<Variable> used = FreeVariables.in(walker -> walker.lambda(elementOperator()));
    return !used.contains(map.axes().getFirst().index())
        && Collections.disjoint(used, sink.combiner().operator().parameters());
  }

  /** The map's body, with a parameter for what each row holds at the map's own point. */
  private Lambda elementOperator() {
    List<Variable> rows = sink.combiner().operator().parameters();
    var own = new Subscript.At(map.axes().getFirst().index());
    return out.lambda(
        Lists.map(rows, (Variable row) -> row.type().row(1)),
        elements ->
            new Rewriter(out) {
              @Override
              public void statement(Statement old) {
                if (old.expression() instanceof Index(Variable row, List<Subscript> place)
                    && rows.contains(row)
                    && place.getFirst().equals(own)) {
                  Variable element = elements.get(rows.indexOf(row));
                  replace(old.result(), out.slice(element, subscripts(Lists.drop(place, 1))));
                } else {
                  super.statement(old);
                }
              }
            }.inline(new Body(map.statements(), Lists.flatMap(map.sinks(), Sink::operands))));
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
    Combiner element = elementCombiner();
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
    List<Sink> sinks = List.of(new Sink.Reduce(element, point.results()));
    return out.parallel(new Parallel(Level.OPEN, axes, point.statements(), sinks, nest.origin()));
  }

  private List<Sink> collect() {
    return Lists.zip(
        sink.values(),
        sink.combiner().neutral(),
        (Atom row, Atom neutral) -> new Sink.Collect(row, neutral.type()));
  }

  private Combiner elementCombiner() {
    Combiner old = sink.combiner();
    List<Atom> neutral =
        Lists.map(old.neutral(), (Atom row) -> out.index((Variable) row, List.of(Atom.of(0))));
    return new Combiner(elementOperator(), neutral, old.commutative());
  }
}
