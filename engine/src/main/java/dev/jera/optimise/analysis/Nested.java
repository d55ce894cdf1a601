package dev.jera.optimise.analysis;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Lambda;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** Reaches the bodies inside an expression, for passes that keep the names of variables. */
public final class Nested {
  private Nested() {}

  /** The statement with each body directly inside it changed. Their results must stay the same. */
  public static Statement map(Statement statement, UnaryOperator<Body> change) {
    Expression changed =
        switch (statement.expression()) {
          case Operation _, Check _, Contribute _, Opaque _ -> null;
          case Index _, Update _, Transpose _, Reshape _ -> null;
          case Concatenate _, ArrayOf _, Blank _, Copy _, Call _ -> null;
          case If(Atom condition, Body then, Body otherwise) ->
              new If(condition, change.apply(then), change.apply(otherwise));
          case Loop loop ->
              new Loop(loop.parameters(), loop.initial(), loop.form(), change.apply(loop.body()));
          case Parallel parallel ->
              parallel.with(
                  change.apply(point(parallel)).statements(),
                  Lists.map(parallel.sinks(), sink -> map(sink, change)));
          case Prefix(Variable index, Combiner combiner, List<Atom> values) ->
              new Prefix(index, map(combiner, change), values);
          case Accumulate(Variable handle, Bins bins, Body body) ->
              new Accumulate(handle, map(bins, change), change.apply(body));
          case Derivative old ->
              new Derivative(
                  old.mode(),
                  map(old.function(), change),
                  old.arguments(),
                  old.seeds(),
                  old.span());
          case CustomAdjoint old ->
              new CustomAdjoint(
                  map(old.forward(), change),
                  old.tapeSize(),
                  map(old.backward(), change),
                  old.arguments());
        };
    return changed == null ? statement : new Statement(statement.results(), changed);
  }

  private static Sink map(Sink sink, UnaryOperator<Body> change) {
    return switch (sink) {
      case Sink.Collect _ -> sink;
      case Sink.Reduce(Combiner combiner, List<Atom> values) ->
          new Sink.Reduce(map(combiner, change), values);
      case Sink.Scatter(Bins bins, List<Atom> place, List<Atom> values) ->
          new Sink.Scatter(map(bins, change), place, values);
    };
  }

  private static Bins map(Bins bins, UnaryOperator<Body> change) {
    return new Bins(bins.arrays(), bins.rank(), bins.combiner().map(one -> map(one, change)));
  }

  private static Combiner map(Combiner combiner, UnaryOperator<Body> change) {
    return new Combiner(
        map(combiner.operator(), change), combiner.neutral(), combiner.commutative());
  }

  private static Lambda map(Lambda lambda, UnaryOperator<Body> change) {
    return new Lambda(lambda.parameters(), change.apply(lambda.body()));
  }

  /** One point of a {@code Parallel}, as a body that gives the sinks' operands. */
  public static Body point(Parallel parallel) {
    return new Body(parallel.statements(), Lists.flatMap(parallel.sinks(), Sink::operands));
  }
}
