package dev.jera.ownership;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.BitSet;
import java.util.List;

/** The pass that inserts the copies that in-place execution needs, and removes idle ones. */
public final class Ownership extends Rewriter {
  private final CopyPlan plan;

  private Ownership(CopyPlan plan) {
    super(new Builder());
    this.plan = plan;
  }

  public static CoreProgram run(CoreProgram program) {
    var summaries = new Summaries(program);
    List<CopyPlan> plans;
    do {
      plans = Lists.map(program.definitions(), (Definition one) -> Aliasing.plan(one, summaries));
    } while (summaries.wereMisleading());
    return new CoreProgram(
        Lists.zip(
            program.definitions(),
            plans,
            (definition, plan) ->
                plan.isEmpty() ? definition : new Ownership(plan).definition(definition)),
        program.entryPoints());
  }

  @Override
  public Definition definition(Definition old) {
    Definition rewritten = super.definition(old);
    return rewritten.withBody(copyResults(rewritten.body(), plan.copiesForHost()));
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Copy copy && plan.isIdle(old)) {
      replace(old.result(), atom(copy.array()));
      return;
    }
    Expression expression = expression(old.expression());
    BitSet copied = plan.operandsToCopy(old);
    if (!copied.isEmpty()) {
      expression = Operands.replace(expression, copy(Operands.of(expression), copied));
    }
    if (expression instanceof Loop loop && !plan.resultsToCopy(old).isEmpty()) {
      Body body = copyResults(loop.body(), plan.resultsToCopy(old));
      expression = new Loop(loop.parameters(), loop.initial(), loop.form(), body);
    }
    out.emit(new Statement(bind(old.results()), expression));
    for (CopyPlan.Path path : plan.copiesOnPaths(old)) {
      Variable result = old.results().get(path.position());
      Atom taken = expression instanceof Loop loop ? out.runs(loop) : ((If) expression).condition();
      replace(result, copyIf(taken, path.taken(), variable(result)));
    }
  }

  private Variable copyIf(Atom condition, boolean holds, Variable array) {
    Body kept = new Body(List.of(), List.of(array));
    Body copied = out.body(() -> List.of(out.copy(array)));
    return out.branch(condition, holds ? copied : kept, holds ? kept : copied).getFirst();
  }

  private Body copyResults(Body body, BitSet which) {
    return out.body(
        () -> {
          body.statements().forEach(out::emit);
          return copy(body.results(), which);
        });
  }

  private List<Atom> copy(List<Atom> atoms, BitSet which) {
    return Lists.tabulate(
        atoms.size(), k -> which.get(k) ? out.copy((Variable) atoms.get(k)) : atoms.get(k));
  }
}
