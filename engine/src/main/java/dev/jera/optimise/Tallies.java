package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Origin;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a counted loop that only keeps tallies into a reduction. A tally is an integer or a truth
 * value to which each turn joins something, by one operator, without otherwise looking at it. A
 * turn that starts from the neutral element then gives just its own term.
 *
 * <p>Only a loop that runs once in a call is worth a kernel of its own.
 */
final class Tallies extends Rewriter {
  private static final Set<Definition.Kind> RUN_ONCE =
      EnumSet.of(Definition.Kind.ENTRY, Definition.Kind.CONSTANT);

  private boolean isRepeated;

  private Tallies() {
    super(new Builder());
  }

  static Optional<Definition> run(Definition definition) {
    return RUN_ONCE.contains(definition.kind()) && hasAny(definition.body())
        ? Optional.of(new Tallies().definition(definition))
        : Optional.empty();
  }

  private static boolean hasAny(Body body) {
    return body.statements().stream()
        .map(Statement::expression)
        .anyMatch(
            one ->
                one instanceof If(_, Body then, Body otherwise)
                    ? hasAny(then) || hasAny(otherwise)
                    : operators(one).isPresent());
  }

  @Override
  public void statement(Statement old) {
    Optional<List<Operator>> operators =
        isRepeated ? Optional.empty() : operators(old.expression());
    boolean wasRepeated = isRepeated;
    isRepeated |= !(old.expression() instanceof If);
    operators.ifPresentOrElse(
        found -> replace(old.results(), reduce((Loop) old.expression(), found)),
        () -> super.statement(old));
    isRepeated = wasRepeated;
  }

  private List<Variable> reduce(Loop loop, List<Operator> operators) {
    var count = (Loop.For) loop.form();
    List<Atom> neutral =
        Lists.zip(operators, loop.parameters(), (one, tally) -> neutral(one, tally.primitive()));
    List<Type> types = Lists.map(neutral, Atom::type);
    Lambda operator =
        out.lambda(
            Lists.concat(types, types),
            both ->
                List.copyOf(
                    join(
                        operators, both.subList(0, types.size()), Lists.drop(both, types.size()))));
    Atom size =
        out.apply(Operator.MAX, out.convert(Primitive.I64, atom(count.bound())), Atom.of(0));
    List<Variable> totals =
        out.parallel(
            size,
            Origin.NONE,
            index -> {
              replace(count.index(), out.convert(count.index().primitive(), index));
              replace(loop.parameters(), neutral);
              return List.of(
                  new Sink.Reduce(new Combiner(operator, neutral, true), inline(loop.body())));
            });
    return join(operators, atoms(loop.initial()), totals);
  }

  private List<Variable> join(
      List<Operator> operators, List<? extends Atom> left, List<? extends Atom> right) {
    return Lists.tabulate(
        operators.size(), k -> out.apply(operators.get(k), left.get(k), right.get(k)));
  }

  private static Atom neutral(Operator operator, Primitive type) {
    long lowest = type.isSigned() ? -1L << (type.bits() - 1) : 0;
    return Atom.of(
        type,
        switch (operator) {
          case MULTIPLY -> 1;
          case AND -> -1;
          case MAX -> lowest;
          case MIN -> ~lowest;
          default -> 0;
        });
  }

  /** The operator of each parameter, if this is a loop of tallies with no parallelism inside. */
  private static Optional<List<Operator>> operators(Expression expression) {
    if (!(expression instanceof Loop loop && loop.form() instanceof Loop.For count)
        || count.bound().primitive() == Primitive.U64
        || loop.parameters().stream().anyMatch(one -> one.isArray() || one.primitive().isFloat())
        || Statements.contain(
            loop.body().statements(), one -> Statements.repeats(one) && !(one instanceof Loop))) {
      return Optional.empty();
    }
    List<Optional<Operator>> each =
        Lists.map(loop.parameters(), tally -> new Trail(tally).operator(loop));
    return each.stream().allMatch(Optional::isPresent)
        ? Optional.of(Lists.map(each, Optional::orElseThrow))
        : Optional.empty();
  }

  /** Follows one parameter through a turn, and refuses any use but that of a tally. */
  private static final class Trail {
    /** The values that are the parameter, joined with something that does not depend on it. */
    private final Set<Atom> running = new HashSet<>();

    private final Set<Operator> used = EnumSet.noneOf(Operator.class);

    Trail(Variable parameter) {
      running.add(parameter);
    }

    Optional<Operator> operator(Loop loop) {
      return carries(loop) && used.size() == 1
          ? used.stream().findAny().filter(Operator::reducesInAnyOrder)
          : Optional.empty();
    }

    private boolean carries(Loop loop) {
      return follows(loop.body()) && agree(loop.parameters(), loop.body().results());
    }

    private boolean follows(Body body) {
      return body.statements().stream()
          .allMatch(one -> Collections.disjoint(FreeVariables.of(one), running) || follows(one));
    }

    private boolean follows(Statement statement) {
      List<Variable> results = statement.results();
      return switch (statement.expression()) {
        case Operation(Operator operator, _, List<Atom> operands) -> {
          List<Boolean> which = Lists.map(operands, running::contains);
          running.addAll(results);
          if (operator == Operator.SELECT) {
            yield which.equals(List.of(false, true, true));
          }
          used.add(operator == Operator.SUBTRACT && which.getFirst() ? Operator.ADD : operator);
          yield Collections.frequency(which, true) == 1;
        }
        case If(Atom condition, Body then, Body otherwise) -> {
          boolean isKept = !running.contains(condition) && follows(then) && follows(otherwise);
          pass(then.results(), results);
          yield isKept && agree(then.results(), otherwise.results());
        }
        case Loop inner -> {
          pass(inner.initial(), inner.parameters());
          pass(inner.initial(), results);
          yield !running.contains(limit(inner.form())) && carries(inner);
        }
        default -> false;
      };
    }

    private static Atom limit(Loop.Form form) {
      return switch (form) {
        case Loop.For(_, Atom bound) -> bound;
        case Loop.While(Variable condition) -> condition;
      };
    }

    private boolean agree(List<? extends Atom> first, List<? extends Atom> second) {
      return Lists.map(first, running::contains).equals(Lists.map(second, running::contains));
    }

    private void pass(List<? extends Atom> from, List<Variable> to) {
      for (int k = 0; k < from.size(); k++) {
        if (running.contains(from.get(k))) {
          running.add(to.get(k));
        }
      }
    }
  }
}
