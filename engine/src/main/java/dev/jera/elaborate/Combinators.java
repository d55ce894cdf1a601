package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Writes the parallel intrinsics as {@link Expression.Parallel}s. */
final class Combinators {
  private final Emitter out;
  private final Sizes sizes;

  /** A function that has been applied to parameters, with the structure of its result. */
  record Traced(Lambda lambda, Value result) {}

  Combinators(Emitter out, Sizes sizes) {
    this.out = out;
    this.sizes = sizes;
  }

  /** Applies a function to fresh variables that are shaped like the model. */
  Traced trace(Value model, UnaryOperator<Value> function) {
    List<Value> result = new ArrayList<>();
    Lambda lambda =
        out.lambda(
            Lists.map(model.leaves(), Atom::type),
            parameters -> {
              result.add(function.apply(model.with(parameters)));
              return result.getFirst().leaves();
            });
    return new Traced(lambda, result.getFirst());
  }

  List<Variable> parallel(Atom size, Function<Variable, List<Sink>> point) {
    return out.parallel(size, out.origin(), index -> nested(() -> point.apply(index)));
  }

  private <T> T nested(Supplier<T> action) {
    return out.within(out.context().nested(), action);
  }

  Value tabulate(Atom size, UnaryOperator<Value> function, Supplier<Layout> row) {
    return collect(out.requireSize(size), function, row, Map.of());
  }

  /** A leaf that the function only passes on is the array that it came from. */
  Value map(Value function, Value array, Supplier<Layout> row) {
    Map<Atom, Atom> sources = new HashMap<>();
    UnaryOperator<Value> point =
        index -> {
          Value element = out.row(array, index.atom());
          Lists.<Atom, Atom>pairwise(element.leaves(), array.leaves(), sources::put);
          return function.apply(element);
        };
    return collect(array.size(), point, row, sources);
  }

  private Value collect(
      Atom size, UnaryOperator<Value> point, Supplier<Layout> row, Map<Atom, Atom> sources) {
    Traced traced = nested(() -> trace(Value.of(size), point));
    Lambda lambda = traced.lambda();
    List<Atom> results = lambda.body().results();
    List<Type> rows = typesOutside(lambda, row, () -> firstShapes(lambda, size));
    List<Sink> sinks = new ArrayList<>();
    for (int leaf = 0; leaf < results.size(); leaf++) {
      if (!sources.containsKey(results.get(leaf))) {
        sinks.add(new Sink.Collect(results.get(leaf), rows.get(leaf)));
      }
    }
    List<Statement> statements = lambda.body().statements();
    List<Axis> axes = List.of(new Axis(lambda.parameters().getFirst(), size));
    boolean onlyReads = sinks.isEmpty() && statements.size() == sources.size();
    Iterator<Variable> collected =
        (onlyReads
                ? List.<Variable>of()
                : out.parallel(
                    new Expression.Parallel(Level.OPEN, axes, statements, sinks, out.origin())))
            .iterator();
    return traced
        .result()
        .map(
            leaf ->
                sources.containsKey(leaf) ? requireNonNull(sources.get(leaf)) : collected.next());
  }

  /** The dimensions of what the lambda gives at index 0, or zeros if there is no such index. */
  private List<Variable> firstShapes(Lambda lambda, Atom size) {
    Atom any = out.less(Emitter.ZERO, size);
    Body first = out.body(() -> dimensions(out.inline(lambda, List.of(Emitter.ZERO))));
    return out.branch(
        any, first, new Body(List.of(), Lists.map(first.results(), _ -> Emitter.ZERO)));
  }

  static List<Atom> dimensions(List<Atom> leaves) {
    return Lists.flatMap(leaves, leaf -> leaf.type().shape());
  }

  /**
   * The types of a lambda's results, in sizes that exist outside it. One that the lambda computes
   * for itself is computed again from its type or, failing that, by a trial run.
   *
   * @param trial gives all the dimensions of all the results
   */
  List<Type> typesOutside(
      Lambda lambda, Supplier<Layout> layout, Supplier<List<? extends Atom>> trial) {
    List<Atom> results = lambda.body().results();
    List<Atom> dimensions = dimensions(results);
    Set<Atom> inner = new HashSet<>(lambda.parameters());
    if (!dimensions.isEmpty()) {
      lambda.body().statements().forEach(statement -> inner.addAll(statement.results()));
    }
    Map<Atom, Atom> outer = new HashMap<>();
    List<Atom> tried = new ArrayList<>();
    for (int position = 0; position < dimensions.size(); position++) {
      Atom dimension = dimensions.get(position);
      if (outer.containsKey(dimension)) {
        continue;
      }
      Atom size =
          inner.contains(dimension)
              ? sizes.force(Lists.flatMap(layout.get().slots(), Layout.Slot::shape).get(position))
              : dimension;
      if (size == null && tried.isEmpty()) {
        tried.addAll(trial.get());
      }
      outer.put(dimension, size == null ? tried.get(position) : out.requireSize(size));
    }
    return Lists.map(
        results, result -> result.type().mapSizes(size -> outer.getOrDefault(size, size)));
  }

  Combiner combiner(Value operator, Value neutral, boolean commutative) {
    Lambda lambda =
        nested(
                () ->
                    trace(
                        Value.tuple(List.of(neutral, neutral)),
                        pair -> operator.apply(pair.part(0), pair.part(1))))
            .lambda();
    return new Combiner(lambda, neutral.leaves(), commutative || isPlainlyCommutative(lambda));
  }

  /** Whether each result is one commutative operation on its own two operands. */
  private static boolean isPlainlyCommutative(Lambda operator) {
    List<Atom> results = operator.body().results();
    List<Statement> statements = operator.body().statements();
    return statements.size() == results.size()
        && statements.stream()
            .allMatch(
                statement ->
                    statement.expression() instanceof Expression.Operation operation
                        && operation.operator().reducesInAnyOrder()
                        && results.contains(statement.result())
                        && operation
                            .operands()
                            .containsAll(
                                operandsOf(operator, results.indexOf(statement.result()))));
  }

  private static List<Variable> operandsOf(Lambda operator, int leaf) {
    return List.of(
        operator.parameters().get(leaf),
        operator.parameters().get(leaf + operator.body().results().size()));
  }

  Value reduce(Combiner combiner, Value array) {
    return array.with(
        parallel(
            array.size(),
            index -> List.of(new Sink.Reduce(combiner, out.row(array, index).leaves()))));
  }

  Value scan(Combiner combiner, Value array) {
    return array.with(
        parallel(
            array.size(),
            index ->
                Lists.map(
                    prefix(index, combiner, out.row(array, index).leaves()), Sink.Collect::new)));
  }

  private List<Variable> prefix(Variable index, Combiner combiner, List<Atom> values) {
    return out.let(
        "prefix", Lists.map(values, Atom::type), new Expression.Prefix(index, combiner, values));
  }

  Value scatter(Value target, Optional<Combiner> combiner, Value positions, Value values) {
    var bins = new Bins(target.arrays(), positions.leaves().size(), combiner);
    return target.with(
        parallel(
            positions.size(),
            index ->
                List.of(
                    new Sink.Scatter(
                        bins,
                        out.row(positions, index).leaves(),
                        out.row(values, index).leaves()))));
  }

  /**
   * Sorts elements into classes in one pass, each into an array that could hold them all.
   *
   * @param tests gives a truth value for each class; an element joins the first that holds
   * @param tested how many truth values that is
   * @param keepRest whether the other elements make a last class
   */
  List<Value> partition(Value tests, Value array, int tested, boolean keepRest) {
    Atom size = array.size();

    List<Value> targets =
        Lists.tabulate(tested + (keepRest ? 1 : 0), _ -> array.map(leaf -> out.blank(leaf.type())));
    List<Variable> results =
        parallel(size, index -> distribute(index, tests, out.row(array, index), targets));
    Iterator<Variable> filled = results.iterator();
    List<Atom> counts = new ArrayList<>(Lists.drop(results, results.size() - tested));
    if (keepRest) {
      counts.add(counts.stream().reduce(size, out::subtract));
    }
    return Lists.map(
        counts, count -> out.slice(array.map(_ -> filled.next()), List.of(Subscript.whole(count))));
  }

  private List<Sink> distribute(Variable index, Value tests, Value element, List<Value> targets) {
    List<Atom> members = new ArrayList<>();
    Atom unplaced = Emitter.TRUE;
    for (Atom passes : tests.apply(element).leaves()) {
      members.add(out.and(unplaced, passes));
      unplaced = out.and(unplaced, out.not(passes));
    }
    List<Atom> ones = Lists.map(members, member -> out.cast(Primitive.I64, member));
    List<Variable> counts = prefix(index, sums(ones.size()), ones);
    List<Atom> positions =
        new ArrayList<>(Lists.map(counts, count -> out.subtract(count, Emitter.ONE)));
    if (targets.size() > members.size()) {
      members.add(unplaced);
      positions.add(List.<Atom>copyOf(counts).stream().reduce(index, out::subtract));
    }
    List<Sink> sinks = new ArrayList<>();
    for (Value target : targets) {
      Atom position =
          out.select(members.get(sinks.size()), positions.get(sinks.size()), Atom.of(-1));
      sinks.add(
          new Sink.Scatter(
              new Bins(target.arrays(), 1, Optional.empty()), List.of(position), element.leaves()));
    }
    sinks.add(new Sink.Reduce(sums(ones.size()), ones));
    return sinks;
  }

  private Combiner sums(int count) {
    Value add =
        new Value.Closure(
            2,
            pair ->
                pair.getFirst()
                    .with(Lists.zip(pair.getFirst().leaves(), pair.getLast().leaves(), out::add)));
    return combiner(add, Value.tuple(Collections.nCopies(count, Value.of(Emitter.ZERO))), true);
  }

  /** Lets a function contribute to the target, once for each element of an array. */
  Value stream(Value target, Optional<Combiner> combiner, Value function, Value array) {
    var handle = new Variable("bins", Primitive.BOOL);
    Body body =
        out.body(
            () ->
                parallel(
                    array.size(),
                    index -> {
                      function.apply(new Value.Accumulator(handle), out.row(array, index));
                      return List.of();
                    }));
    return target.with(
        out.let(
            "accumulated",
            Lists.map(target.leaves(), Atom::type),
            new Expression.Accumulate(handle, new Bins(target.arrays(), 1, combiner), body)));
  }

  Value contribute(Value accumulator, Atom position, Value value) {
    out.emit(
        new Statement(
            List.of(),
            new Expression.Contribute(
                ((Value.Accumulator) accumulator).handle(), List.of(position), value.leaves())));
    return accumulator;
  }
}
