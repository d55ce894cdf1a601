package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Removes branches whose outcome is known, and turns small ones into selections. */
record BranchRules(Simplifier simplifier) {
  /** The most operations in both arms together that run needlessly in order to save a branch. */
  private static final int SPECULATED = 10;

  void apply(List<Variable> results, If old) {
    Atom condition = simplifier.atom(old.condition());
    if (condition instanceof Literal) {
      Body taken = Statements.is(condition, 1) ? old.then() : old.otherwise();
      simplifier.become(results, simplifier.inline(taken));
      return;
    }
    var branch =
        new If(condition, arm(old.then(), condition, true), arm(old.otherwise(), condition, false));
    if (isWorthSpeculating(branch)) {
      List<Atom> then = simplifier.inline(branch.then());
      List<Atom> otherwise = simplifier.inline(branch.otherwise());
      simplifier.become(results, Lists.zip(then, otherwise, (a, b) -> select(condition, a, b)));
    } else {
      keep(results, branch);
    }
  }

  private Body arm(Body old, Atom condition, boolean holds) {
    return simplifier.body(old, false, () -> simplifier.facts.assume(condition, holds, false));
  }

  private Atom select(Atom condition, Atom then, Atom otherwise) {
    return then.equals(otherwise)
        ? then
        : simplifier.scalars.apply(Operator.SELECT, condition, then, otherwise);
  }

  private boolean isWorthSpeculating(If branch) {
    List<Statement> both =
        Lists.concat(branch.then().statements(), branch.otherwise().statements());
    return both.size() <= SPECULATED
        && both.stream().allMatch(this::isHarmless)
        && !Lists.zip(
                branch.then().results(),
                branch.otherwise().results(),
                (a, b) -> a.type().rank() == 0 || a.equals(b))
            .contains(false);
  }

  private boolean isHarmless(Statement statement) {
    return statement.expression() instanceof Operation operation
        && Effects.isTotal(operation)
        && simplifier.scopes.maySpeculate(statement)
        && !Work.isElementary(operation.operator());
  }

  /** Keeps the branch for the results that differ, with short array literals as scalars. */
  private void keep(List<Variable> results, If branch) {
    var sources = new LinkedHashMap<List<Atom>, Variable>();
    var afterwards = new ArrayList<Runnable>();
    for (int k = 0; k < results.size(); k++) {
      Variable old = results.get(k);
      Atom then = branch.then().results().get(k);
      Atom otherwise = branch.otherwise().results().get(k);
      List<Atom> thenElements = simplifier.arrays.elements(then);
      List<Atom> otherwiseElements = simplifier.arrays.elements(otherwise);
      if (then.equals(otherwise) || (isChoice(then, otherwise) && !isSize(old, results))) {
        simplifier.become(old, select(branch.condition(), then, otherwise));
      } else if (!thenElements.isEmpty() && thenElements.size() == otherwiseElements.size()) {
        Type row = then.type().row(1);
        List<Atom> elements =
            Lists.zip(
                thenElements,
                otherwiseElements,
                (a, b) ->
                    sources.computeIfAbsent(List.of(a, b), _ -> new Variable("element", row)));
        boolean stable = simplifier.overwrites.isStable(old);
        afterwards.add(
            () -> simplifier.become(old, simplifier.arrays.literal(row, elements, stable)));
      } else {
        simplifier.become(
            old, sources.computeIfAbsent(List.of(then, otherwise), _ -> simplifier.bind(old)));
      }
    }
    List<Variable> kept = List.copyOf(sources.values());
    simplifier.scopes.emit(
        new Statement(
            kept,
            new If(
                branch.condition(),
                new Body(branch.then().statements(), Lists.map(sources.keySet(), List::getFirst)),
                new Body(
                    branch.otherwise().statements(), Lists.map(sources.keySet(), List::getLast)))));
    simplifier.facts.assumeSizes(kept);
    afterwards.forEach(Runnable::run);
  }

  /** Whether both are scalars that were known before the branch. */
  private boolean isChoice(Atom then, Atom otherwise) {
    return then.type().rank() == 0
        && simplifier.scopes.survives(then)
        && simplifier.scopes.survives(otherwise);
  }

  private static boolean isSize(Variable variable, List<Variable> results) {
    return results.stream().anyMatch(result -> result.shape().contains(variable));
  }
}
