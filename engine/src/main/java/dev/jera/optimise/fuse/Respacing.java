package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Level;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rewriter that runs a construct's points in another index space, or in several. */
abstract class Respacing extends Rewriter {
  /** For the index of a construct that is being rewritten: where the rows at it come from now. */
  private final Map<Atom, Function<Variable, Optional<Variable>>> detours = new HashMap<>();

  private boolean changed;

  Respacing() {
    super(new Builder());
  }

  /** Writes what replaces the construct and gives its results, unless it is to stay. */
  abstract Optional<List<Variable>> respace(Parallel old);

  final Optional<Definition> rewrite(Definition old) {
    Definition result = definition(old);
    return changed ? Optional.of(result) : Optional.empty();
  }

  @Override
  public final void statement(Statement old) {
    Optional<List<Variable>> results =
        switch (old.expression()) {
          case Index read -> detour(read).map(List::of);
          case Parallel parallel -> respace(parallel);
          default -> Optional.empty();
        };
    changed |= results.isPresent();
    results.ifPresentOrElse(values -> replace(old.results(), values), () -> super.statement(old));
  }

  private Optional<Variable> detour(Index read) {
    return read.subscripts().getFirst() instanceof Subscript.At(Atom index)
            && detours.containsKey(index)
        ? detours
            .get(index)
            .apply(read.array())
            .map(row -> out.slice(row, subscripts(Lists.drop(read.subscripts(), 1))))
        : Optional.empty();
  }

  /**
   * Writes the statements of one point.
   *
   * @param rows writes the read of an array's row at this point, if it knows a better way
   */
  final void point(Parallel old, Atom position, Function<Variable, Optional<Variable>> rows) {
    Variable index = old.axes().getFirst().index();
    replace(index, position);
    detours.put(index, rows);
    statements(old.statements());
  }

  /** The construct's only sink, if that is a scatter that overwrites and nothing is scanned. */
  static Optional<Sink.Scatter> plainScatter(Parallel parallel) {
    return parallel.level() == Level.OPEN
            && parallel.sinks().size() == 1
            && parallel.sinks().getFirst() instanceof Sink.Scatter scatter
            && scatter.bins().combiner().isEmpty()
            && !parallel.scans()
        ? Optional.of(scatter)
        : Optional.empty();
  }

  /** The array, if the expression reads it at the construct's own index. */
  static @Nullable Variable readInStep(Parallel reader, Expression expression) {
    return expression instanceof Index(Variable array, List<Subscript> subscripts)
            && subscripts.getFirst().equals(new Subscript.At(reader.axes().getFirst().index()))
        ? array
        : null;
  }

  /**
   * Opens the scatter's bins, and gives them as they are afterwards.
   *
   * @param points writes the points, and runs its argument at the end of each
   */
  final List<Variable> accumulate(Sink.Scatter scatter, Consumer<Runnable> points) {
    var handle = new Variable("scattered", Primitive.BOOL);
    Bins bins = bins(scatter.bins());
    Runnable write =
        () -> {
          var one = new Contribute(handle, atoms(scatter.indices()), atoms(scatter.values()));
          out.emit(new Statement(List.of(), one));
        };
    var body = new Body(out.scope(() -> points.accept(write)), List.of());
    return out.let(
        "scattered", Lists.map(bins.arrays(), Variable::type), new Accumulate(handle, bins, body));
  }
}
