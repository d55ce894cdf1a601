package dev.jera.ownership;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Update;
import dev.jera.core.Sink;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.Iterator;
import java.util.List;

/** The operands of an expression that may need a copy, as one list. */
final class Operands {
  private Operands() {}

  static List<Atom> of(Expression expression) {
    return switch (expression) {
      case Update update -> List.of(update.array(), update.value());
      case Loop loop -> loop.initial();
      case Call call -> call.arguments();
      case Accumulate accumulate -> List.copyOf(accumulate.bins().arrays());
      case Parallel parallel -> List.copyOf(parallel.destinations());
      default -> List.of();
    };
  }

  static Expression replace(Expression expression, List<Atom> operands) {
    Iterator<Atom> next = operands.iterator();
    return switch (expression) {
      case Update update -> new Update((Variable) next.next(), update.subscripts(), next.next());
      case Loop loop -> new Loop(loop.parameters(), operands, loop.form(), loop.body());
      case Call call -> new Call(call.function(), operands);
      case Accumulate(Variable handle, Bins bins, Body body) ->
          new Accumulate(handle, replace(bins, next), body);
      case Parallel parallel ->
          parallel.with(
              parallel.statements(),
              Lists.map(
                  parallel.sinks(),
                  sink ->
                      sink instanceof Sink.Scatter(Bins bins, List<Atom> place, List<Atom> values)
                          ? new Sink.Scatter(replace(bins, next), place, values)
                          : sink));
      default -> expression;
    };
  }

  private static Bins replace(Bins bins, Iterator<Atom> next) {
    return new Bins(
        Lists.map(bins.arrays(), _ -> (Variable) next.next()), bins.rank(), bins.combiner());
  }
}
