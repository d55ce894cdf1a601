package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Operation;
import dev.jera.core.FreeVariables;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.core.Work;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Nested;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Moves loops, maps and elementary functions that only one arm of a later branch needs into that
 * arm, where they run less often and may fuse.
 */
final class Sinking {
  private final Overwrites overwrites;
  private boolean changed;

  /** The statements that move to the start of one arm, last first. */
  private record Arm(List<Statement> arrivals) {}

  private Sinking(Overwrites overwrites) {
    this.overwrites = overwrites;
  }

  static Optional<Definition> run(Definition definition) {
    var sinking = new Sinking(new Overwrites(definition));
    Body body = sinking.body(definition.body());
    return sinking.changed ? Optional.of(definition.withBody(body)) : Optional.empty();
  }

  private Body body(Body body) {
    List<Statement> statements = body.statements();
    if (statements.stream().anyMatch(one -> one.expression() instanceof If)
        && statements.stream().anyMatch(Sinking::isDear)) {
      statements = sink(body);
    }
    return new Body(Lists.map(statements, one -> Nested.map(one, this::body)), body.results());
  }

  @SuppressWarnings("ReferenceEquality") // An arm is a place, not a value.
  private List<Statement> sink(Body body) {
    var everywhere = new Arm(List.of());
    var users = new HashMap<Variable, Arm>();
    BiConsumer<Consumer<Walker>, Arm> note =
        (walk, arm) ->
            FreeVariables.in(walk)
                .forEach(used -> users.merge(used, arm, (a, b) -> a == b ? a : everywhere));
    note.accept(walker -> walker.atoms(body.results()), everywhere);
    var kept = new ArrayList<Supplier<Statement>>();
    for (Statement statement : body.statements().reversed()) {
      List<Arm> arms = Lists.map(statement.results(), one -> users.getOrDefault(one, everywhere));
      Arm arm = arms.isEmpty() ? everywhere : arms.getFirst();
      if (arm != everywhere
          && arms.stream().allMatch(other -> other == arm)
          && mayMove(statement)) {
        changed = true;
        arm.arrivals().add(statement);
        note.accept(walker -> walker.statement(statement), arm);
      } else if (statement.expression() instanceof If(Atom condition, Body then, Body otherwise)) {
        var first = new Arm(new ArrayList<>());
        var second = new Arm(new ArrayList<>());
        note.accept(walker -> walker.body(then), first);
        note.accept(walker -> walker.body(otherwise), second);
        note.accept(walker -> walker.atom(condition), everywhere);
        statement.results().forEach(one -> note.accept(w -> w.atoms(one.shape()), everywhere));
        kept.add(
            () ->
                new Statement(
                    statement.results(),
                    new If(condition, with(first, then), with(second, otherwise))));
      } else {
        note.accept(walker -> walker.statement(statement), everywhere);
        kept.add(() -> statement);
      }
    }
    return Lists.map(kept.reversed(), Supplier::get);
  }

  private static Body with(Arm arm, Body body) {
    return new Body(Lists.concat(arm.arrivals().reversed(), body.statements()), body.results());
  }

  private static boolean isDear(Statement statement) {
    return statement.expression() instanceof Operation operation
        ? Work.isElementary(operation.operator())
        : Statements.repeats(statement.expression());
  }

  /** Whether the statement is worth moving, has no effect that must stay, and reads no update. */
  private boolean mayMove(Statement statement) {
    return isDear(statement)
        && overwrites.areStable(FreeVariables.of(statement))
        && !Statements.contain(List.of(statement), Sinking::mustRun);
  }

  private static boolean mustRun(Expression expression) {
    return switch (expression) {
      case Check check -> !Effects.guardsOnly(check);
      case Contribute _, Call _ -> true;
      default -> false;
    };
  }
}
