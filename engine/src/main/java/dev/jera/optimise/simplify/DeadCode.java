package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Combiners;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Nested;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** Removes the statements, results, loop parameters, sinks and components that nothing needs. */
public final class DeadCode {
  private final Liveness liveness;

  private DeadCode(Liveness liveness) {
    this.liveness = liveness;
  }

  public static Definition run(Definition definition, Effects effects) {
    return definition.withBody(
        new DeadCode(new Liveness(definition, effects)).sweep(definition.body()));
  }

  private Body sweep(Body body) {
    var kept = new ArrayList<Statement>();
    for (Statement statement : body.statements()) {
      if (liveness.isLive(statement)) {
        kept.add(Nested.map(trim(statement), this::sweep));
      }
    }
    return new Body(kept, body.results());
  }

  private Statement trim(Statement statement) {
    if (statement.results().size() == 1 && liveness.isLive(statement.result())) {
      return statement;
    }
    List<Integer> live = live(statement.results());
    Expression trimmed =
        switch (statement.expression()) {
          case If(Atom condition, Body then, Body otherwise) ->
              new If(condition, giving(then, live), giving(otherwise, live));
          case Loop loop ->
              new Loop(
                  Lists.map(live, loop.parameters()::get),
                  Lists.map(live, loop.initial()::get),
                  loop.form(),
                  giving(loop.body(), live));
          case Parallel parallel ->
              parallel.with(
                  parallel.statements(),
                  Lists.flatMap(
                      Lists.zip(parallel.sinks(), parallel.bySink(statement.results()), this::trim),
                      sinks -> sinks));
          case Prefix(Variable index, Combiner combiner, List<Atom> values) ->
              new Prefix(index, Combiners.restrict(combiner, live), Lists.map(live, values::get));
          case Expression whole -> whole;
        };
    return new Statement(Lists.map(live, statement.results()::get), trimmed);
  }

  private List<Sink> trim(Sink sink, List<Variable> results) {
    List<Integer> live = live(results);
    if (live.isEmpty()) {
      return List.of();
    }
    return List.of(
        switch (sink) {
          case Sink.Collect _ -> sink;
          case Sink.Reduce(Combiner combiner, List<Atom> values) ->
              new Sink.Reduce(Combiners.restrict(combiner, live), Lists.map(live, values::get));
          case Sink.Scatter(Bins bins, List<Atom> place, List<Atom> values) ->
              new Sink.Scatter(
                  new Bins(
                      Lists.map(live, bins.arrays()::get),
                      bins.rank(),
                      bins.combiner().map(combiner -> Combiners.restrict(combiner, live))),
                  place,
                  Lists.map(live, values::get));
        });
  }

  private List<Integer> live(List<Variable> results) {
    return Lists.filter(
        Lists.tabulate(results.size(), k -> k), k -> liveness.isLive(results.get(k)));
  }

  private static Body giving(Body body, List<Integer> positions) {
    return new Body(body.statements(), Lists.map(positions, body.results()::get));
  }
}
