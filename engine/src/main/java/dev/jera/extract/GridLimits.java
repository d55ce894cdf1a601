package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Elementwise;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.FreeVariables;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a GPU's threads and thread blocks can do with the points of a nest, and do well. */
record GridLimits(Parallel nest, Set<Variable> variant, Predicate<Call> isConstant) {
  /** Whether a point calls a function, which after inlining means recursion. No thread can. */
  boolean recurses() {
    return Nests.any(
        nest, statement -> statement.expression() instanceof Call call && !isConstant.test(call));
  }

  /** Whether the memory that a point needs is unknown at launch. */
  boolean allocatesIrregularly() {
    return Nests.any(
        nest,
        statement ->
            switch (statement.expression()) {
              case Index _, Transpose _, If _, Opaque _, Call _ -> false;
              case Update update ->
                  isIrregular(update.array())
                      || (isIrregular(update.value()) && !isOuterSlice(update.value()));
              default -> statement.results().stream().anyMatch(this::isIrregular);
            });
  }

  /**
   * A block pays where a point has several steps of innermost parallelism, or repeats one, so that
   * shared memory saves trips to device memory. One step alone does as well in a flat kernel.
   */
  boolean suitsBlock() {
    List<Parallel> steps = Lists.map(Nests.inner(nest), Nests::collapse);
    boolean repeats = !repeated().isEmpty();
    return Nests.isMap(nest)
        && !isMostlySerial()
        && steps.stream().flatMap(step -> step.sinks().stream()).noneMatch(GridLimits::needsRetries)
        && (steps.size() > 1 || repeats)
        && steps.stream().allMatch(step -> Collections.disjoint(step.sizes(), variant))
        && (repeats || steps.stream().allMatch(step -> Nests.inner(step).isEmpty()))
        && !Nests.any(
            nest,
            statement ->
                statement.expression() instanceof Contribute contribute
                    && !variant.contains(contribute.handle()));
  }

  /** The inner constructs that stand in loops. */
  List<Parallel> repeated() {
    return Nests.inner(
        nest, Lists.filter(nest.statements(), statement -> statement.expression() instanceof Loop));
  }

  /** The arrays that a block would keep in shared memory. Those that a loop carries count twice. */
  List<Type> blockArrays() {
    var arrays = new ArrayList<Type>();
    new Walker() {
      @Override
      public void statement(Statement statement) {
        switch (statement.expression()) {
          case Index _, Transpose _, Update _, Opaque _ -> {}
          case If _, Accumulate _ -> super.statement(statement);
          case Loop _ -> {
            add(statement);
            add(statement);
            super.statement(statement);
          }
          default -> add(statement);
        }
      }

      private void add(Statement statement) {
        arrays.addAll(
            Lists.map(Lists.filter(statement.results(), Variable::isArray), Variable::type));
      }
    }.statements(nest.statements());
    return arrays;
  }

  /**
   * Whether a thread to each outer point would use memory badly, however many there are:
   * neighbouring threads would each walk a row of their own, or keep a large array that is costly
   * to compute, or miss the sharing in a product.
   */
  boolean needsInnerThreads() {
    List<Parallel> steps = Nests.inner(nest);
    return steps.stream()
            .anyMatch(step -> (collects(step) && !Nests.inner(step).isEmpty()) || isProduct(step))
        || (!isMostlySerial() && steps.stream().anyMatch(this::walksRow));
  }

  /**
   * Whether a point fills an array element by element, which one thread of a block would do alone.
   */
  boolean isMostlySerial() {
    return nest.statements().stream()
        .anyMatch(
            statement ->
                statement.expression() instanceof Loop loop
                    && loop.parameters().stream().anyMatch(Variable::isArray)
                    && Nests.inner(nest, List.of(statement)).isEmpty());
  }

  /**
   * Threads that crowd a few bins in shared memory would spend their time on locks and failed
   * swaps.
   */
  private static boolean needsRetries(Sink sink) {
    return sink instanceof Sink.Scatter scatter
        && scatter.bins().combiner().stream()
            .anyMatch(
                combiner ->
                    IntStream.range(0, combiner.neutral().size())
                        .anyMatch(i -> Elementwise.atomicOperator(combiner, i).isEmpty()));
  }

  private static boolean collects(Parallel step) {
    return step.sinks().stream().anyMatch(Sink.Collect.class::isInstance);
  }

  private boolean walksRow(Parallel step) {
    Variable neighbour = nest.axes().getLast().index();
    var along = new Subscript.At(step.axes().getLast().index());
    return reads(
        step, read -> read.subscripts().getLast().equals(along) && axes(read).contains(neighbour));
  }

  /** Whether a step reads something that the last two axes each share along the other. */
  private boolean isProduct(Parallel step) {
    List<Variable> outer = Lists.map(nest.axes(), Axis::index).reversed();
    BiPredicate<Variable, Variable> shares =
        (own, other) ->
            reads(
                step,
                read -> {
                  Set<Variable> axes = axes(read);
                  return axes.contains(step.axes().getLast().index())
                      && axes.contains(own)
                      && !axes.contains(other);
                });
    return outer.size() > 1
        && step.sinks().stream().allMatch(Sink.Reduce.class::isInstance)
        && shares.test(outer.get(0), outer.get(1))
        && shares.test(outer.get(1), outer.get(0));
  }

  /** The variables that directly subscript a read, or the outer array whose row it reads. */
  private Set<Variable> axes(Index read) {
    var axes = new HashSet<>(FreeVariables.in(walker -> walker.expression(read)));
    for (Statement statement : nest.statements()) {
      if (statement.expression() instanceof Index row && statement.result() == read.array()) {
        axes.addAll(axes(row));
      }
    }
    return axes;
  }

  private boolean reads(Parallel step, Predicate<Index> test) {
    return Nests.any(
        step,
        statement ->
            statement.expression() instanceof Index read
                && !statement.result().isArray()
                && test.test(read));
  }

  /** Such a slice cannot overlap an array that a point updates, so it is never copied first. */
  private boolean isOuterSlice(Atom value) {
    return Nests.any(
        nest,
        statement ->
            statement.expression() instanceof Index slice
                && statement.result().equals(value)
                && !variant.contains(slice.array()));
  }

  private boolean isIrregular(Atom value) {
    return !Collections.disjoint(value.type().shape(), variant);
  }
}
