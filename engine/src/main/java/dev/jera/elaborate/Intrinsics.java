package dev.jera.elaborate;

import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Gives each member of the module {@code intrinsics} its meaning. */
final class Intrinsics {
  private final Emitter out;
  private final Scalars scalars;
  private final Reshaping reshaping;
  private final Combinators combinators;
  private final Derivatives derivatives;

  Intrinsics(Emitter out, Sizes sizes, ControlFlow control, Indexing indexing) {
    this.out = out;
    combinators = new Combinators(out, sizes);
    scalars = new Scalars(out, control, combinators);
    reshaping = new Reshaping(out, indexing, combinators);
    derivatives = new Derivatives(out, combinators);
  }

  /** The intrinsic, given its type arguments by their positions in its {@code val}. */
  Value named(String name, IntFunction<Layout> types) {
    return switch (name) {
      case "zip" -> new Value.Closure(2, Value::tuple);
      case "unzip" -> unary(rows -> rows);
      case "transpose" -> unary(reshaping::transpose);
      case "flatten" -> unary(reshaping::flatten);
      case "unflatten" ->
          new Value.Closure(
              3,
              given -> reshaping.unflatten(given.get(0).atom(), given.get(1).atom(), given.get(2)));
      case "concat" -> binary(reshaping::concatenate);
      case "copy" -> unary(this::copy);
      case "manifest" ->
          unary(
              value ->
                  value.map(
                      leaf ->
                          leaf.type().rank() == 0 ? leaf : opaque(copy(Value.of(leaf))).atom()));
      case "opaque" -> unary(this::opaque);
      case "flat_index_2d", "flat_index_3d", "flat_index_4d" ->
          new Value.Closure(2 + 2 * rank(name), reshaping::window);
      case "flat_update_2d", "flat_update_3d", "flat_update_4d" ->
          new Value.Closure(3 + rank(name), reshaping::updateWindow);
      case "tabulate" ->
          binary(
              (size, function) ->
                  combinators.tabulate(size.atom(), function::apply, () -> types.apply(0)));
      case "map" ->
          binary((function, array) -> combinators.map(function, array, () -> types.apply(1)));
      case "reduce", "reduce_comm" ->
          new Value.Closure(
              3,
              given ->
                  combinators.reduce(
                      combinators.combiner(given.get(0), given.get(1), name.equals("reduce_comm")),
                      given.get(2)));
      case "scan" ->
          new Value.Closure(
              3,
              given ->
                  combinators.scan(
                      combinators.combiner(given.get(0), given.get(1), false), given.get(2)));
      case "filter" ->
          binary((test, array) -> combinators.partition(test, array, 1, false).getFirst());
      case "partition", "partition2" ->
          binary(
              (test, array) ->
                  Value.tuple(
                      combinators.partition(test, array, name.equals("partition") ? 1 : 2, true)));
      case "scatter", "scatter_2d", "scatter_3d" ->
          new Value.Closure(
              3,
              given ->
                  combinators.scatter(given.get(0), Optional.empty(), given.get(1), given.get(2)));
      case "hist", "hist_2d", "hist_3d" ->
          new Value.Closure(
              5,
              given ->
                  combinators.scatter(given.get(0), histogram(given), given.get(3), given.get(4)));
      case "scatter_stream" ->
          new Value.Closure(
              3,
              given ->
                  combinators.stream(given.get(0), Optional.empty(), given.get(1), given.get(2)));
      case "hist_stream" ->
          new Value.Closure(
              5,
              given ->
                  combinators.stream(given.get(0), histogram(given), given.get(3), given.get(4)));
      case "acc_write" ->
          new Value.Closure(
              3, given -> combinators.contribute(given.get(0), given.get(1).atom(), given.get(2)));
      case "jvp2" ->
          new Value.Closure(
              3,
              given ->
                  derivatives.forward(
                      given.get(0), given.get(1), given.get(2), () -> types.apply(1)));
      case "vjp2" ->
          new Value.Closure(
              3, given -> derivatives.reverse(given.get(0), given.get(1), given.get(2)));
      case "with_vjp_tape" ->
          new Value.Closure(
              3,
              given ->
                  derivatives.custom(
                      given.get(0),
                      given.get(1),
                      given.get(2),
                      () -> new Layout.Group(List.of(types.apply(2), types.apply(1)), false)));
      case "==" -> binary((left, right) -> Value.of(scalars.equal(left, right)));
      case "!=" -> binary((left, right) -> Value.of(scalars.different(left, right)));
      case ">" -> binary((left, right) -> scalars.apply(Operator.LESS, List.of(right, left)));
      case ">=" ->
          binary((left, right) -> scalars.apply(Operator.LESS_OR_EQUAL, List.of(right, left)));
      case "convert" -> unary(value -> scalars.convert(value, types.apply(1)));
      case "reinterpret" -> unary(value -> scalars.reinterpret(value, types.apply(1)));
      default -> {
        Operator operator = Scalars.operator(name);
        yield new Value.Closure(operator.arity(), operands -> scalars.apply(operator, operands));
      }
    };
  }

  Value opaque(Value value) {
    return value.map(leaf -> out.let("opaque", leaf.type(), new Expression.Opaque(leaf)));
  }

  private Value copy(Value value) {
    return value.map(
        leaf -> leaf instanceof Variable array && array.isArray() ? out.copy(array) : leaf);
  }

  private Optional<Combiner> histogram(List<Value> given) {
    return Optional.of(combinators.combiner(given.get(1), given.get(2), true));
  }

  /** The digit in a name that ends like {@code _2d}. */
  private static int rank(String name) {
    return name.charAt(name.length() - 2) - '0';
  }

  private static Value unary(UnaryOperator<Value> body) {
    return new Value.Closure(1, given -> body.apply(given.getFirst()));
  }

  private static Value binary(BinaryOperator<Value> body) {
    return new Value.Closure(2, given -> body.apply(given.getFirst(), given.getLast()));
  }
}
