package dev.jera.differentiate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Walker;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/**
 * Inlines the calls within derivatives, except those of recursive functions. Behind a call, reading
 * one element would cost an adjoint as large as the whole array.
 */
final class Inlining extends Rewriter {
  private final Map<String, Definition> definitions;
  private final Map<String, Boolean> recursive = new HashMap<>();
  private boolean inDerivative;

  Inlining(Map<String, Definition> definitions) {
    super(new Builder());
    this.definitions = definitions;
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Derivative) {
      boolean outer = inDerivative;
      inDerivative = true;
      super.statement(old);
      inDerivative = outer;
    } else if (inDerivative && old.expression() instanceof Call call && canInline(call)) {
      Definition callee = requireNonNull(definitions.get(call.function()));
      replace(callee.parameters(), atoms(call.arguments()));
      replace(old.results(), inline(callee.body()));
    } else {
      super.statement(old);
    }
  }

  private boolean canInline(Call call) {
    return !call.arguments().isEmpty()
        && !recursive.computeIfAbsent(call.function(), this::reachesItself);
  }

  private boolean reachesItself(String function) {
    var reached = new HashSet<String>();
    new Walker() {
      @Override
      public void expression(Expression expression) {
        if (expression instanceof Call call && reached.add(call.function())) {
          body(requireNonNull(definitions.get(call.function())).body());
        }
        super.expression(expression);
      }
    }.body(requireNonNull(definitions.get(function)).body());
    return reached.contains(function);
  }
}
