package dev.jera.lower;

import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.imp.Code;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** A {@code Parallel} that is being lowered: its result arrays, and the code of one point. */
public final class Points {
  private static final long SHORT_ROW = 8;

  private final Lowering lowering;
  private final Parallel parallel;
  private final List<List<Variable>> results;
  private final Map<Sink, List<View>> outputs = new IdentityHashMap<>();

  Points(Lowering lowering, Parallel parallel, List<Variable> results) {
    this.lowering = lowering;
    this.parallel = parallel;
    this.results = parallel.bySink(results);
  }

  /** The map that copies one array to another. */
  public static Points copying(Lowering lowering, View to, View from) {
    if (to.rank() > 1 && to.isRowMajor() && from.isRowMajor()) {
      List<Term> flat = List.of(Terms.product(to.shape()));
      return copying(lowering, to.reshape(flat).orElseThrow(), from.reshape(flat).orElseThrow());
    }
    return writing(lowering, to, from, to.rank());
  }

  /** The map that repeats a value along the outer dimensions of an array. */
  static Points filling(Lowering lowering, View to, Value value) {
    return writing(lowering, to, value, value instanceof View row ? row.rank() : 0);
  }

  /** The map that gives each element from a value of the given rank, by its innermost indices. */
  private static Points writing(Lowering lowering, View to, Value value, int rank) {
    List<Variable> sizes = Lists.map(to.shape(), _ -> new Variable("size", Primitive.I64));
    lowering.bind(sizes, Value.of(to.shape()));
    var whole = new Variable("whole", new Type(to.pointer().element(), List.copyOf(sizes)));
    var source = new Variable("source", whole.type().row(to.rank() - rank));
    lowering.bind(source, value);
    List<Axis> axes = Lists.map(sizes, Axis::over);
    List<Variable> indices = Lists.map(Lists.drop(axes, to.rank() - rank), Axis::index);
    var out = new Builder();
    Body element = out.body(() -> List.of(out.index(source, indices)));
    var sink = new Sink.Collect(element.results().getFirst());
    var map = new Parallel(Level.THREADS, axes, element.statements(), List.of(sink), Origin.NONE);
    var points = new Points(lowering, map, List.of(whole));
    points.outputs.put(sink, List.of(to));
    return points;
  }

  public Lowering lowering() {
    return lowering;
  }

  public Parallel parallel() {
    return parallel;
  }

  public List<Term> sizes() {
    return lowering.terms(parallel.sizes());
  }

  /** The sinks of one kind. */
  public <S extends Sink> List<S> sinks(Class<S> kind) {
    return Lists.map(Lists.filter(parallel.sinks(), kind::isInstance), kind::cast);
  }

  public List<Prefix> prefixes() {
    List<Expression> expressions = Lists.map(parallel.statements(), Statement::expression);
    return Lists.map(Lists.filter(expressions, Prefix.class::isInstance), Prefix.class::cast);
  }

  /** Writes the estimate of one point's work. */
  public Term work() {
    var out = new Builder();
    Body estimate = out.body(() -> List.of(Work.ofPoint(parallel).evaluate(out)));
    return Value.terms(lowering.body(estimate)).getFirst();
  }

  /**
   * Finds memory for the results: all but those of a reduction over the only axis. Do this first.
   */
  public void prepare() {
    for (int i = 0; i < results.size(); i++) {
      Sink sink = parallel.sinks().get(i);
      if (sink instanceof Sink.Scatter scatter) {
        outputs.put(sink, Lists.map(scatter.bins().arrays(), lowering::view));
      } else if (!outputs.containsKey(sink)
          && (sink instanceof Sink.Collect || parallel.axes().size() > 1)) {
        outputs.put(sink, Lists.map(results.get(i), this::destination));
      }
    }
  }

  /** A kernel writes short rows where the transposition that is their only use will want them. */
  private View destination(Variable result) {
    List<Term> shape = lowering.terms(result.shape());
    return lowering
        .origins()
        .onlyTransposed(result)
        .filter(
            _ -> !lowering.isInKernel() && hasShortRows(Lists.drop(shape, parallel.axes().size())))
        .map(
            order ->
                lowering
                    .allocate(result.name(), result.primitive(), Lists.map(order, shape::get))
                    .transpose(Lists.tabulate(order.size(), order::indexOf)))
        .orElseGet(() -> lowering.destination(result));
  }

  /** Whether there are rows, and they are evidently short. */
  public static boolean hasShortRows(List<Term> row) {
    return !row.isEmpty()
        && Terms.product(row) instanceof Term.Literal(Constant length)
        && length.bits() <= SHORT_ROW;
  }

  /** Chooses the memory of a map's result, before {@link #prepare}. */
  public void collectInto(Sink.Collect sink, View output) {
    outputs.put(sink, List.of(output));
  }

  /** The memory of a sink's results. */
  public List<View> outputs(Sink sink) {
    return Objects.requireNonNull(outputs.get(sink));
  }

  /** All the results, given those of the reductions that have no memory. */
  public List<Value> results(Map<Sink, List<Value>> reduced) {
    return Lists.flatMap(
        parallel.sinks(),
        sink ->
            outputs.containsKey(sink) ? outputs(sink) : Objects.requireNonNull(reduced.get(sink)));
  }

  /**
   * Writes the statements of one point and stores what it collects. The caller then finds the other
   * sinks' operands in the lowering.
   *
   * @param scan gives the results of a prefix, whose values are ready
   */
  public void run(List<? extends Term> indices, Function<Prefix, List<Value>> scan) {
    if (parallel.level() != Level.BOUNDED_THREADS) {
      runWhole(indices, scan);
      return;
    }
    View finished = outputs(parallel.sinks().getLast()).getFirst().at(indices);
    lowering.write(finished, new Value.Scalar(Terms.FALSE));
    List<Code> point = lowering.code().block(() -> runWhole(indices, scan));
    lowering.code().emit(BoundedAllocations.of(point, indices));
  }

  private void runWhole(List<? extends Term> indices, Function<Prefix, List<Value>> scan) {
    enter(indices);
    List<Sink.Collect> collected = sinks(Sink.Collect.class);
    collected.forEach(
        sink ->
            lowering.place(
                parallel.statements(), sink.value(), outputs(sink).getFirst().at(indices)));
    for (Statement statement : parallel.statements()) {
      if (statement.expression() instanceof Prefix prefix) {
        lowering.bind(statement.results(), scan.apply(prefix));
      } else {
        lowering.statement(statement);
      }
    }
    collected.forEach(
        sink -> lowering.write(outputs(sink).getFirst().at(indices), lowering.value(sink.value())));
  }

  /**
   * Writes just enough of one point, with no effect but its checks, to ready each prefix's values.
   */
  public void rehearse(List<? extends Term> indices, Consumer<Prefix> visit) {
    enter(indices);
    lowering.rehearse(
        () -> {
          var scanned = new HashSet<Variable>();
          int remaining = prefixes().size();
          for (Iterator<Statement> next = parallel.statements().iterator(); remaining > 0; ) {
            Statement statement = next.next();
            if (statement.expression() instanceof Prefix prefix) {
              visit.accept(prefix);
              scanned.addAll(statement.results());
              remaining--;
            } else if (Collections.disjoint(FreeVariables.of(statement), scanned)) {
              lowering.statement(statement);
            } else {
              scanned.addAll(statement.results());
            }
          }
        });
  }

  private void enter(List<? extends Term> indices) {
    lowering.bind(Lists.map(parallel.axes(), Axis::index), Value.of(indices));
  }
}
