package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.FreeVariables;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Ends a counted loop once it has come to rest. The language has no {@code break}, so people write
 * {@code if done state then state else ...}, and every turn after that one would be the same.
 */
final class EarlyExit extends Rewriter {
  /** A turn changes nothing if the condition has this value. */
  private record Rest(Atom condition, boolean value) {}

  private EarlyExit() {
    super(new Builder());
  }

  static Optional<Definition> run(Definition definition) {
    return Statements.contain(
            definition.body().statements(), expression -> rest(expression).isPresent())
        ? Optional.of(new EarlyExit().definition(definition))
        : Optional.empty();
  }

  @Override
  public void statement(Statement old) {
    Optional<Rest> rest = rest(old.expression());
    if (rest.isEmpty() || !(old.expression() instanceof Loop loop)) {
      super.statement(old);
      return;
    }
    var count = (Loop.For) loop.form();
    Atom bound = atom(count.bound());
    Atom zero = Atom.of(bound.primitive(), 0);
    List<Atom> initial =
        Lists.concat(atoms(loop.initial()), List.of(zero, out.apply(Operator.LESS, zero, bound)));
    Variable index = bind(count.index());
    var going = new Variable("going", Primitive.BOOL);
    List<Variable> parameters = Lists.concat(bind(loop.parameters()), List.of(index, going));
    Body body =
        out.body(
            () -> {
              List<Atom> next = inline(loop.body());
              Atom later = out.apply(Operator.ADD, index, Atom.of(bound.primitive(), 1));
              Atom condition = atom(rest.orElseThrow().condition());
              Atom moved =
                  rest.orElseThrow().value() ? out.apply(Operator.NOT, condition) : condition;
              Atom more = out.apply(Operator.LESS, later, bound);
              return Lists.concat(next, List.of(later, out.apply(Operator.AND, moved, more)));
            });
    List<Variable> results = out.loop(new Loop(parameters, initial, new Loop.While(going), body));
    replace(old.results(), results.subList(0, old.results().size()));
  }

  /** Only for a loop of scalars, since kernel extraction can move a counted loop of arrays. */
  private static Optional<Rest> rest(Expression expression) {
    if (!(expression instanceof Loop loop && loop.form() instanceof Loop.For count)
        || loop.parameters().stream().anyMatch(Variable::isArray)) {
      return Optional.empty();
    }
    return loop.body().statements().stream()
        .flatMap(
            statement ->
                statement.expression() instanceof If branch
                    ? Stream.of(
                        new Rest(branch.condition(), true), new Rest(branch.condition(), false))
                    : Stream.<Rest>empty())
        .limit(2)
        .filter(rest -> holds(rest, loop, count.index()))
        .findFirst();
  }

  private static boolean holds(Rest rest, Loop loop, Variable index) {
    Set<Atom> counting = new HashSet<>(Set.of(index));
    Map<Atom, Atom> atRest = new HashMap<>();
    for (Statement statement : loop.body().statements()) {
      boolean counts = !Collections.disjoint(counting, FreeVariables.of(statement));
      switch (statement.expression()) {
        case If branch when branch.condition().equals(rest.condition()) -> {
          Body side = rest.value() ? branch.then() : branch.otherwise();
          if (!side.statements().isEmpty()) {
            return false;
          }
          Lists.<Variable, Atom>pairwise(statement.results(), side.results(), atRest::put);
        }
        case Operation(Operator operator, Primitive _, List<Atom> operands) -> {
          if (operator == Operator.SELECT && operands.getFirst().equals(rest.condition())) {
            atRest.put(statement.result(), operands.get(rest.value() ? 1 : 2));
          }
        }
        case Index _, Check _ when !counts -> {}
        default -> {
          return false;
        }
      }
      if (counts) {
        counting.addAll(statement.results());
      }
    }
    return !counting.contains(rest.condition())
        && Lists.map(loop.body().results(), next -> atRest.getOrDefault(next, next))
            .equals(loop.parameters());
  }
}
