package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.FreeVariables;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.Interchange.Output;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Takes a product that all points of a map share out of their sum: the sum of {@code A v} becomes
 * {@code A} times the sum of {@code v}. That rounds differently, so it is for adjoints only.
 */
final class Factoring {
  private final Algebra out;
  private final Axis axis;
  private final List<Statement> statements;
  private final List<Statement> pruned;
  private final Set<Variable> varying = new HashSet<>();
  private final Map<Atom, Statement> definitions = new HashMap<>();

  /** The steps that make a term of the sum from the input, and are linear in it. */
  private record Factor(Variable input, List<Statement> steps) {}

  Factoring(Algebra out, Axis axis, List<Statement> statements) {
    this.out = out;
    this.axis = axis;
    this.statements = statements;
    this.pruned = Lists.map(statements, Factoring::prune);
    varying.add(axis.index());
    for (Statement statement : pruned) {
      statement.results().forEach(result -> definitions.put(result, statement));
      if (!inputs(statement).isEmpty()) {
        varying.addAll(statement.results());
      }
    }
  }

  /** Gives a result for each output. The function writes the map, with its new outputs. */
  List<Atom> write(
      List<Output> outputs, BiFunction<List<Statement>, List<Output>, List<Atom>> map) {
    List<Optional<Factor>> factors = Lists.map(outputs, this::factor);
    var simpler = new ArrayList<>(outputs);
    List<Statement> copies =
        out.scope(
            () -> {
              for (int k = 0; k < outputs.size(); k++) {
                simpler.set(k, factors.get(k).map(this::summand).orElse(outputs.get(k)));
              }
            });
    List<Atom> results = map.apply(Lists.concat(statements, copies), simpler);
    return Lists.tabulate(
        outputs.size(),
        k ->
            factors
                .get(k)
                .map(factor -> apply(factor, results.get(k), outputs.get(k)))
                .orElse(results.get(k)));
  }

  /** A copy, or the sum would move into the map that makes the input, and repeat its work. */
  private Output summand(Factor factor) {
    Variable input = factor.input();
    return new Output(out.generate(input.shape(), at -> out.index(input, at)), input.type(), true);
  }

  /** With no points the sum is zero, whatever the matrix holds. */
  private Atom apply(Factor factor, Atom sum, Output term) {
    List<Statement> steps =
        Lists.filter(pruned, one -> factor.steps().contains(one) || inputs(one).isEmpty());
    var replay = new Replay(out);
    replay.replace(factor.input(), sum);
    return out.orZeros(
            out.apply(Operator.LESS, Atom.of(0), axis.size()),
            List.of(term.row()),
            () -> replay.inline(Statements.slice(steps, List.of(term.value()))))
        .getFirst();
  }

  /**
   * Goes back from the term by linear steps, to the first product of an input that is no larger.
   */
  private Optional<Factor> factor(Output term) {
    var steps = new ArrayList<Statement>();
    Statement step = term.isSummed() ? definitions.get(term.value()) : null;
    while (step != null && inputs(step).size() == 1) {
      Variable input = inputs(step).getFirst();
      if (!input.isArray()
          || !input.primitive().isFloat()
          || input.shape().stream().anyMatch(definitions::containsKey)
          || !isLinear(step, new HashSet<>(Set.of(input)))) {
        break;
      }
      steps.add(step);
      if (isProduct(step) && input.type().rank() <= term.row().rank()) {
        return Optional.of(new Factor(input, steps));
      }
      step = definitions.get(input);
    }
    return Optional.empty();
  }

  /** The way back through a map starts by running it again, mostly for nothing. */
  private static Statement prune(Statement statement) {
    if (!(statement.expression() instanceof Parallel map)) {
      return statement;
    }
    Body needed = Statements.slice(map.statements(), Lists.flatMap(map.sinks(), Sink::operands));
    return new Statement(statement.results(), map.with(needed.statements(), map.sinks()));
  }

  private List<Variable> inputs(Statement statement) {
    return Lists.filter(FreeVariables.of(statement), varying::contains);
  }

  private static boolean isProduct(Statement statement) {
    return statement.expression() instanceof Parallel map
        && Statements.contain(
            map.statements(), one -> one instanceof Parallel inner && !Statements.isMap(inner));
  }

  /** Whether the results are linear in the given variables, which they then join. */
  private static boolean isLinear(Statement statement, Set<Atom> linear) {
    return Collections.disjoint(FreeVariables.of(statement), linear)
        || (isLinear(statement.expression(), linear) && linear.addAll(statement.results()));
  }

  private static boolean isLinear(Expression expression, Set<Atom> linear) {
    return switch (expression) {
      case Index _, Transpose _ -> true;
      case Operation(Operator operator, _, List<Atom> operands) ->
          switch (operator) {
            case ADD, SUBTRACT, NEGATE -> linear.containsAll(operands);
            case MULTIPLY -> !linear.containsAll(operands);
            case DIVIDE -> !linear.contains(operands.getLast());
            default -> false;
          };
      case Parallel map ->
          map.statements().stream().allMatch(statement -> isLinear(statement, linear))
              && map.sinks().stream()
                  .allMatch(sink -> collectsOrSums(sink) && linear.containsAll(sink.operands()));
      default -> false;
    };
  }

  private static boolean collectsOrSums(Sink sink) {
    return sink instanceof Sink.Collect
        || (sink instanceof Sink.Reduce reduce
            && Algebra.adds(reduce.combiner())
            && reduce.combiner().neutral().stream().allMatch(Factoring::isZero));
  }

  private static boolean isZero(Atom atom) {
    return atom.type().rank() == 0 && atom.equals(Atom.of(atom.primitive(), 0));
  }
}
