package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.FreeVariables;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Nested;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.optimise.analysis.TrackingRewriter;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Moves whole loops, parallel constructs and calls out of the loops that they do not depend on. The
 * simplifier does the same for total scalar operations.
 *
 * <p>What moves runs in a branch, only if the loop runs at all, and behind a copy of the checks
 * that came before it. Those that vary stay behind, since they guard nothing that does not.
 */
final class Hoisting extends TrackingRewriter {
  /** A map that takes no more than this for an element is better fused than hoisted. */
  private static final int FUSIBLE = 8;

  /** The operators through which a varying check can establish something about an invariant. */
  private static final Set<Operator> VOUCHING =
      EnumSet.of(Operator.AND, Operator.OR, Operator.NOT, Operator.EQUAL, Operator.NOT_EQUAL);

  private boolean changed;

  private Hoisting(Definition definition) {
    super(new Builder(), new Overwrites(definition));
  }

  static Optional<Definition> run(Definition definition) {
    var hoisting = new Hoisting(definition);
    Definition result = hoisting.definition(definition);
    return hoisting.changed ? Optional.of(result) : Optional.empty();
  }

  @Override
  public void statement(Statement old) {
    Expression expression = expression(old.expression());
    if (expression instanceof Loop loop) {
      var variant = new HashSet<>(loop.parameters());
      if (loop.form() instanceof Loop.For(Variable index, _)) {
        variant.add(index);
      }
      expression = hoist(loop, loop.body(), variant, () -> out.runs(loop));
    } else if (expression instanceof Parallel parallel) {
      var variant = new HashSet<Variable>(Lists.map(parallel.axes(), Axis::index));
      Atom size = parallel.sizes().getFirst();
      expression =
          hoist(
              parallel,
              Nested.point(parallel),
              variant,
              () -> out.apply(Operator.LESS, Atom.of(0), size));
    }
    out.emit(new Statement(bind(old.results()), expression));
  }

  private Expression hoist(Expression loop, Body body, Set<Variable> variant, Supplier<Atom> runs) {

    if (body.statements().stream().noneMatch(Hoisting::isHeavy)) {
      return loop;
    }
    List<Statement> invariant = invariant(body.statements(), variant);
    List<Statement> moved = Lists.filter(invariant, Hoisting::isHeavy);
    if (moved.isEmpty()) {
      return loop;
    }
    changed = true;
    List<Variable> values = Lists.flatMap(moved, Statement::results);
    var remainder =
        new TrackingRewriter(out, overwrites) {
          final Set<Variable> gone = new HashSet<>(values);

          @Override
          public void statement(Statement old) {
            if (old.results().isEmpty() || !gone.contains(old.result())) {
              super.statement(old);
            }
          }
        };
    Body slice = Statements.slice(invariant, List.copyOf(values));
    Body computed = new TrackingRewriter(out, overwrites).body(slice);
    Body idle = out.body(() -> Lists.map(values, this::placeholder));
    remainder.replace(values, out.branch(runs.get(), computed, idle));
    return remainder.expression(loop);
  }

  private Atom placeholder(Variable value) {
    return value.isArray()
        ? out.blank(
            value
                .type()
                .mapSizes(
                    size ->
                        size instanceof Literal(Constant known) && known.bits() > 0
                            ? size
                            : Atom.of(0)))
        : Atom.of(value.primitive(), 0);
  }

  /** The statements that are the same at each iteration, and safe without those that are not. */
  private List<Statement> invariant(List<Statement> statements, Set<Variable> variant) {
    var invariant = new ArrayList<Statement>();
    var partlyInvariant = new HashSet<Atom>();
    for (Statement statement : statements) {
      Set<Variable> used = FreeVariables.of(statement);
      if (used.stream().noneMatch(variant::contains)
          && overwrites.areStable(Lists.filter(statement.results(), _ -> !isView(statement)))
          && !Statements.contain(List.of(statement), Hoisting::isPinned)) {
        invariant.add(statement);
        continue;
      }
      variant.addAll(statement.results());
      if (statement.expression() instanceof Check check
          && partlyInvariant.contains(check.condition())) {
        break;
      }
      if (statement.expression() instanceof Operation(Operator operator, Primitive type, _)
          && type == Primitive.BOOL
          && VOUCHING.contains(operator)
          && used.stream()
              .anyMatch(one -> !variant.contains(one) || partlyInvariant.contains(one))) {
        partlyInvariant.add(statement.result());
      }
    }
    return invariant;
  }

  private static boolean isView(Statement statement) {
    return statement.expression() instanceof Index || statement.expression() instanceof Transpose;
  }

  private static boolean isPinned(Expression expression) {
    return expression instanceof Contribute || expression instanceof Opaque;
  }

  private static boolean isHeavy(Statement statement) {
    return switch (statement.expression()) {
      case Operation _ -> false;
      case Parallel map when Statements.isMap(map) ->
          map.statements().stream().anyMatch(Hoisting::isHeavy)
              || !Statements.costAtMost(
                  Lists.filter(map.statements(), one -> !(one.expression() instanceof Parallel)),
                  FUSIBLE);
      default ->
          !statement.results().isEmpty()
              && Statements.contain(List.of(statement), Statements::repeats);
    };
  }
}
