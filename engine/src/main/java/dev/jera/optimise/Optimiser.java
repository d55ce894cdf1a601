package dev.jera.optimise;

import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Target;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Statements;
import dev.jera.optimise.fuse.Merging;
import dev.jera.optimise.fuse.Merging.Phase;
import dev.jera.optimise.fuse.Pulling;
import dev.jera.optimise.fuse.ScanTotals;
import dev.jera.optimise.fuse.Unflattening;
import dev.jera.optimise.fuse.Unjoining;
import dev.jera.optimise.simplify.DeadCode;
import dev.jera.optimise.simplify.Simplifier;
import java.util.Optional;
import java.util.function.Function;

/** The optimisation passes, and the order in which each repeats its steps. */
public final class Optimiser {
  /** Each round of simplification or fusion can enable another; this many nearly always do. */
  private static final int SIMPLIFICATION_ROUNDS = 4;

  private static final int FUSION_ROUNDS = 8;

  private final Effects effects;

  private Optimiser(CoreProgram program) {
    this.effects = new Effects(program);
  }

  /** Inlines and simplifies. On a grid, calls in kernels are inlined as far as the budget goes. */
  public static CoreProgram inline(CoreProgram program, Target target) {
    var optimiser = new Optimiser(program);
    return CallGraph.prune(Inliner.run(program, target.isGrid(), optimiser::settle));
  }

  /** Fuses a program that has been simplified, and leaves it so. */
  public static CoreProgram fuse(CoreProgram program) {
    return CallGraph.prune(program.map(new Optimiser(program)::fuse));
  }

  /** Turns sums of outer products into matrix products, in a program that has been fused. */
  public static CoreProgram interchange(CoreProgram program) {
    var optimiser = new Optimiser(program);
    return program.map(
        one -> OuterProducts.run(one).map(optimiser::settle).map(optimiser::fuse).orElse(one));
  }

  /** One round of simplification, which may run at any stage before the ownership pass. */
  public static CoreProgram simplify(CoreProgram program) {
    return program.map(new Optimiser(program)::simplify);
  }

  private Definition simplify(Definition definition) {
    return DeadCode.run(Simplifier.run(definition, effects, false), effects);
  }

  /** Simplifies until that stops making a difference in size. */
  private Definition settle(Definition definition) {
    Definition current = definition;
    int size = Statements.count(current.body().statements());
    for (int round = 0, before = -1; round < SIMPLIFICATION_ROUNDS && size != before; round++) {
      current = simplify(current);
      before = size;
      size = Statements.count(current.body().statements());
    }
    return current;
  }

  private Definition fuse(Definition definition) {
    Definition current = step(step(definition, Hoisting::run), Tallies::run);
    if (!Statements.contain(current.body().statements(), Optimiser::isLoop)) {
      return step(current, Sinking::run);
    }
    current = step(step(current, ScanTotals::run), Unjoining::run);
    for (int round = 0; round < FUSION_ROUNDS; round++) {
      Definition before = current;
      current = step(current, one -> Pulling.run(one, effects));
      current = step(current, merging(Phase.SCANS_APART));
      current = step(current, Sinking::run);
      if (isSame(current, before)) {
        current = step(current, merging(Phase.VERTICAL));
      }
      if (isSame(current, before)) {
        current = step(current, Unflattening::run);
      }
      if (isSame(current, before)) {
        current = step(current, merging(Phase.HORIZONTAL));
      }
      if (isSame(current, before)) {
        break;
      }
    }
    current = DeadCode.run(Simplifier.run(current, effects, true), effects);
    return step(current, EarlyExit::run);
  }

  private static Function<Definition, Optional<Definition>> merging(Phase phase) {
    return definition -> Merging.run(definition, phase);
  }

  private static boolean isLoop(Expression expression) {
    return expression instanceof Parallel || expression instanceof Loop;
  }

  /** Runs a step, and cleans up if it found something to do. */
  private Definition step(Definition definition, Function<Definition, Optional<Definition>> step) {
    return step.apply(definition).map(this::simplify).orElse(definition);
  }

  @SuppressWarnings("ReferenceEquality") // Steps that change nothing keep the very definition.
  private static boolean isSame(Definition first, Definition second) {
    return first == second;
  }
}
