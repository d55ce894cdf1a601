package dev.jera.core;

import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.diagnostic.Fault;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Writes statements into the innermost open scope, and works out their types. */
public class Builder {
  private List<Statement> statements = new ArrayList<>();

  /** Every statement goes through here. */
  public void emit(Statement statement) {
    statements.add(statement);
  }

  /** The statements that the action writes, kept out of the current scope. */
  public List<Statement> scope(Runnable action) {
    List<Statement> outer = statements;
    List<Statement> inner = new ArrayList<>();
    statements = inner;
    action.run();
    statements = outer;
    return inner;
  }

  public final Body body(Supplier<? extends List<? extends Atom>> action) {
    var results = new ArrayList<Atom>();
    return new Body(scope(() -> results.addAll(action.get())), results);
  }

  public final Lambda lambda(List<Type> types, Function<List<Variable>, List<Atom>> action) {
    List<Variable> parameters = variables("x", types);
    return new Lambda(parameters, body(() -> action.apply(parameters)));
  }

  public static List<Variable> variables(String name, List<Type> types) {
    return Lists.map(types, type -> new Variable(name, type));
  }

  public final List<Variable> let(String name, List<Type> types, Expression expression) {
    List<Variable> results = variables(name, types);
    emit(new Statement(results, expression));
    return results;
  }

  public final Variable let(String name, Type type, Expression expression) {
    return let(name, List.of(type), expression).getFirst();
  }

  public final Variable apply(Operator operator, Atom... operands) {
    Primitive type = operator.resultType(operands[operator.typedOperand()].primitive());
    return let("t", Type.of(type), new Operation(operator, type, List.of(operands)));
  }

  public final Atom convert(Primitive type, Atom value) {
    return value.primitive() == type
        ? value
        : let("t", Type.of(type), new Operation(Operator.CONVERT, type, List.of(value)));
  }

  public final void check(Atom condition, Fault fault, List<Atom> values) {
    emit(new Statement(List.of(), new Check(condition, fault, values)));
  }

  public final Variable slice(Variable array, List<Subscript> subscripts) {
    Type type = Subscript.select(array.type(), subscripts);
    return subscripts.isEmpty() ? array : let(array.name(), type, new Index(array, subscripts));
  }

  public final Variable index(Variable array, List<? extends Atom> indices) {
    return slice(array, Subscript.at(indices));
  }

  public final Variable update(Variable array, List<Subscript> subscripts, Atom value) {
    return let(array.name(), array.type(), new Update(array, subscripts, value));
  }

  public final Variable transpose(Variable array, List<Integer> order) {
    var type = new Type(array.primitive(), Lists.map(order, array.shape()::get));
    return let(array.name(), type, new Transpose(array, order));
  }

  public final Variable reshape(Variable array, List<Atom> shape) {
    return let(array.name(), new Type(array.primitive(), shape), new Reshape(array, shape));
  }

  public final Variable copy(Variable array) {
    return let(array.name(), array.type(), new Copy(array));
  }

  public final Variable blank(Type type) {
    return let("blank", type, new Blank(type));
  }

  /** Gives the branches' results. Sizes on which they differ become hidden results of their own. */
  public final List<Variable> branch(Atom condition, Body then, Body otherwise) {
    var sizes = new LinkedHashMap<List<Atom>, Variable>();
    BiFunction<Atom, Atom, Atom> join =
        (a, b) ->
            a.equals(b)
                ? a
                : sizes.computeIfAbsent(List.of(a, b), _ -> new Variable("size", Primitive.I64));
    List<Variable> results =
        Lists.zip(
            then.results(),
            otherwise.results(),
            (a, b) ->
                new Variable(
                    "chosen",
                    new Type(a.primitive(), Lists.zip(a.type().shape(), b.type().shape(), join))));
    List<Atom> thenSizes = Lists.map(sizes.keySet(), List::getFirst);
    List<Atom> otherwiseSizes = Lists.map(sizes.keySet(), List::getLast);
    emit(
        new Statement(
            Lists.concat(sizes.values(), results),
            new If(
                condition,
                new Body(then.statements(), Lists.concat(thenSizes, then.results())),
                new Body(
                    otherwise.statements(), Lists.concat(otherwiseSizes, otherwise.results())))));
    return results;
  }

  public final List<Variable> loop(Loop loop) {
    return let(loop.parameters(), new HashMap<>(), loop);
  }

  /** Whether a loop's body runs at least once. */
  public final Atom runs(Loop loop) {
    return switch (loop.form()) {
      case Loop.For(_, Atom bound) -> apply(Operator.LESS, Atom.of(bound.primitive(), 0), bound);
      case Loop.While(Variable condition) ->
          loop.initial().get(loop.parameters().indexOf(condition));
    };
  }

  /**
   * A counted loop whose arrays keep their shapes. The body is given the index and the parameters.
   */
  public final List<Variable> repeat(
      Atom bound,
      List<? extends Atom> initial,
      BiFunction<Variable, List<Variable>, List<? extends Atom>> action) {
    var index = new Variable("k", bound.type());
    List<Variable> parameters = variables("carried", Lists.map(initial, Atom::type));
    Body body = body(() -> action.apply(index, parameters));
    return loop(new Loop(parameters, List.copyOf(initial), new Loop.For(index, bound), body));
  }

  /** Calls a function that declares the given parameters and results. */
  public final List<Variable> call(
      String function, List<Variable> parameters, List<Variable> results, List<Atom> arguments) {
    var sizes = new HashMap<Atom, Atom>();
    Lists.pairwise(parameters, arguments, sizes::put);
    return let(results, sizes, new Call(function, arguments));
  }

  public final List<Variable> parallel(Parallel parallel) {
    return let("each", parallel.types(), parallel);
  }

  /** A {@code Parallel} of one axis. The action is given the index, and gives the sinks. */
  public final List<Variable> parallel(
      Atom size, Origin origin, Function<Variable, List<Sink>> action) {
    Axis axis = Axis.over(size);
    var sinks = new ArrayList<Sink>();
    List<Statement> inner = scope(() -> sinks.addAll(action.apply(axis.index())));
    return parallel(new Parallel(Level.OPEN, List.of(axis), inner, sinks, origin));
  }

  /** A map whose rows have sizes that are bound outside it. */
  public final List<Variable> tabulate(Atom size, Function<Variable, List<? extends Atom>> action) {
    return parallel(size, Origin.NONE, index -> Lists.map(action.apply(index), Sink.Collect::new));
  }

  /** The value, repeated along new outer dimensions. */
  public final Atom replicate(List<Atom> sizes, Atom value) {
    return sizes.isEmpty()
        ? value
        : tabulate(sizes.getFirst(), _ -> List.of(replicate(Lists.drop(sizes, 1), value)))
            .getFirst();
  }

  /** Writes a fresh copy of the lambda's body here, and gives its results. */
  public final List<Atom> inline(Lambda lambda, List<? extends Atom> arguments) {
    var renamer = new Rewriter(this);
    renamer.replace(lambda.parameters(), arguments);
    return renamer.inline(lambda.body());
  }

  /** Binds results that are typed like the models, whose sizes may name one another. */
  private List<Variable> let(List<Variable> models, Map<Atom, Atom> sizes, Expression expression) {
    var results = new ArrayList<Variable>();
    for (Variable model : models) {
      results.add(
          new Variable(
              model.name(), model.type().mapSizes(size -> sizes.getOrDefault(size, size))));
      sizes.put(model, results.getLast());
    }
    emit(new Statement(results, expression));
    return results;
  }
}
