package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Expression;
import dev.jera.core.Sink;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The intrinsics that move elements about without looking at them. */
final class Reshaping {
  private static final String FLAT_ARRAY = "a flat array of size {}";

  private final Emitter out;
  private final Indexing indexing;
  private final Combinators combinators;

  Reshaping(Emitter out, Indexing indexing, Combinators combinators) {
    this.out = out;
    this.indexing = indexing;
    this.combinators = combinators;
  }

  Value transpose(Value array) {
    return array.map(
        leaf ->
            out.transpose(
                (Variable) leaf, Lists.tabulate(leaf.type().rank(), d -> d < 2 ? 1 - d : d)));
  }

  Value flatten(Value array) {
    List<Atom> shape = array.arrays().getFirst().shape();
    Atom rows = shape.get(0);
    Atom columns = shape.get(1);
    Atom size = out.multiply(rows, columns);
    // An array that is never made has had no check of its size.
    Atom high = out.compute(Operator.MULTIPLY_HIGH, rows, columns);
    out.require(
        out.and(out.equal(high, Emitter.ZERO), out.notNegative(size)),
        Fault.Kind.SIZE,
        "{} rows of {} are more than a size can count",
        rows,
        columns);
    return reshape(array, 2, List.of(size));
  }

  Value unflatten(Atom rows, Atom columns, Value array) {
    Atom signs = out.and(out.notNegative(rows), out.notNegative(columns));
    Atom fits = out.equal(out.compute(Operator.MULTIPLY_HIGH, rows, columns), Emitter.ZERO);
    Atom agrees = out.equal(out.multiply(rows, columns), array.size());
    out.require(
        out.and(out.and(signs, fits), agrees),
        Fault.Kind.SIZE,
        "an array of size {} cannot be unflattened to [{}][{}]",
        array.size(),
        rows,
        columns);
    return reshape(array, 1, List.of(rows, columns));
  }

  /** Replaces a number of outer dimensions. */
  private Value reshape(Value array, int replaced, List<Atom> outer) {
    return array.map(
        leaf -> out.reshape((Variable) leaf, leaf.type().row(replaced).arrayOf(outer).shape()));
  }

  Value concatenate(Value left, Value right) {
    Atom size = out.add(left.size(), right.size());
    out.require(
        out.notNegative(size),
        Fault.Kind.SIZE,
        "{} rows and {} are more than a size can count",
        left.size(),
        right.size());
    return left.with(
        Lists.zip(
            left.arrays(),
            right.arrays(),
            (first, second) ->
                out.let(
                    "joined",
                    first.type().row(1).arrayOf(List.of(size)),
                    new Expression.Concatenate(List.of(first, second), size))));
  }

  /** Given an array, an offset, and a count and a stride for each dimension. */
  Value window(List<Value> given) {
    return window(given.getFirst(), given.get(1).atom(), Lists.drop(given, 2));
  }

  private Value window(Value array, Atom offset, List<Value> dimensions) {
    if (dimensions.isEmpty()) {
      return out.slice(array, List.of(indexing.position(offset, array.size(), FLAT_ARRAY)));
    }
    return combinators.tabulate(
        dimensions.get(0).atom(),
        index ->
            window(
                array,
                out.add(offset, out.multiply(index.atom(), dimensions.get(1).atom())),
                Lists.drop(dimensions, 2)),
        () -> {
          throw new IllegalStateException("a window's sizes are all given");
        });
  }

  /** Given an array, an offset, a stride for each dimension, and the new values. */
  Value updateWindow(List<Value> given) {
    Value array = given.getFirst();
    List<Value> strides = given.subList(2, given.size() - 1);
    List<Atom> counts = given.getLast().arrays().getFirst().shape().subList(0, strides.size());
    Function<Variable, List<Sink>> point =
        flat -> {
          Atom rest = flat;
          Atom position = given.get(1).atom();
          List<Atom> indices = new ArrayList<>();
          for (int dimension = counts.size() - 1; dimension >= 0; dimension--) {
            indices.addFirst(
                dimension == 0
                    ? rest
                    : out.compute(Operator.REMAINDER, rest, counts.get(dimension)));
            rest =
                dimension == 0 ? rest : out.compute(Operator.QUOTIENT, rest, counts.get(dimension));
            position =
                out.add(position, out.multiply(indices.getFirst(), strides.get(dimension).atom()));
          }
          indexing.position(position, array.size(), FLAT_ARRAY);
          Value value = out.slice(given.getLast(), Subscript.at(indices));
          return List.of(
              new Sink.Scatter(
                  new Bins(array.arrays(), 1, Optional.empty()),
                  List.of(position),
                  value.leaves()));
        };
    return array.with(
        combinators.parallel(counts.stream().reduce(out::multiply).orElseThrow(), point));
  }
}
