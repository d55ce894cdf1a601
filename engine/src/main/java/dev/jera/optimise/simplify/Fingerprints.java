package dev.jera.optimise.simplify;

import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Origin;
import dev.jera.core.Rewriter;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives equal values for loops and parallel constructs that differ only in their variables. */
final class Fingerprints {
  /** The variable that stands for every one of a type that is bound at a position. */
  private final Map<List<?>, Variable> standIns = new HashMap<>();

  Expression of(Expression expression) {
    return new Rewriter(new Builder()) {
      private int position;

      @Override
      public Variable bind(Variable old) {
        Type type = type(old.type());
        Variable standIn =
            standIns.computeIfAbsent(List.of(position++, type), _ -> new Variable("bound", type));
        replace(old, standIn);
        return standIn;
      }

      @Override
      public Parallel parallel(Parallel old) {
        Parallel same = super.parallel(old);
        var anywhere = new Origin(Span.NONE, old.origin().hints());
        return new Parallel(same.level(), same.axes(), same.statements(), same.sinks(), anywhere);
      }
    }.expression(expression);
  }
}
