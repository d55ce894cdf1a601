package dev.jera.optimise.analysis;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** The structure of combiners: their independent parts, and whether two mean the same. */
public final class Combiners {
  private Combiners() {}

  /** The combiner for the components at the positions, which must not depend on the others. */
  public static Combiner restrict(Combiner whole, List<Integer> positions) {
    Body body = whole.operator().body();
    List<Variable> parameters =
        Lists.concat(
            Lists.map(positions, whole.left()::get), Lists.map(positions, whole.right()::get));
    Body part = new Body(body.statements(), Lists.map(positions, body.results()::get));
    return new Combiner(
        new Lambda(parameters, part),
        Lists.map(positions, whole.neutral()::get),
        whole.commutative());
  }

  /** The smallest groups of components that do not affect one another, in order. */
  public static List<List<Integer>> independentParts(Combiner combiner) {
    int count = combiner.neutral().size();
    Body body = combiner.operator().body();
    if (count < 2 || Statements.contain(body.statements(), Check.class::isInstance)) {
      return List.of(Lists.tabulate(count, k -> k));
    }
    int[] groups = IntStream.range(0, count).toArray();
    for (int k = 0; k < count; k++) {
      Body slice = Statements.slice(body.statements(), List.of(body.results().get(k)));
      Set<Variable> used = FreeVariables.in(walker -> walker.body(slice));
      for (int other = 0; other < count; other++) {
        if (used.contains(combiner.left().get(other))
            || used.contains(combiner.right().get(other))) {
          int from = groups[other];
          int to = groups[k];
          Arrays.setAll(groups, at -> groups[at] == from ? to : groups[at]);
        }
      }
    }
    var parts = new LinkedHashMap<Integer, List<Integer>>();
    for (int k = 0; k < count; k++) {
      parts.computeIfAbsent(groups[k], _ -> new ArrayList<>()).add(k);
    }
    return List.copyOf(parts.values());
  }

  /** Whether swapping the operands evidently gives the same. */
  public static boolean isSymmetric(Combiner combiner) {
    var numbering = new Numbering();
    Lambda operator = combiner.operator();
    List<Variable> swapped = Lists.concat(combiner.right(), combiner.left());
    return numbering.of(operator).equals(numbering.of(new Lambda(swapped, operator.body())));
  }

  public static boolean areSame(Combiner first, Combiner second) {
    var numbering = new Numbering();
    return first.neutral().equals(second.neutral())
        && numbering.of(first.operator()).equals(numbering.of(second.operator()));
  }

  /** Gives equal numbers to values that are computed in the same way from the same parameters. */
  private static final class Numbering {
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final Map<Atom, Integer> values = new HashMap<>();

    List<Integer> of(Lambda lambda) {
      for (int k = 0; k < lambda.parameters().size(); k++) {
        values.put(lambda.parameters().get(k), number(List.of("parameter", k)));
      }
      return of(lambda.body(), 0);
    }

    private List<Integer> of(Body body, int depth) {
      for (Statement statement : body.statements()) {
        List<?> key = key(statement.expression(), depth);
        for (int k = 0; k < statement.results().size(); k++) {
          values.put(statement.results().get(k), number(List.of(key, k)));
        }
      }
      return of(body.results());
    }

    private List<Integer> of(List<Atom> atoms) {
      return Lists.map(atoms, atom -> values.containsKey(atom) ? values.get(atom) : number(atom));
    }

    private List<?> key(Expression expression, int depth) {
      return switch (expression) {
        case Operation(Operator operator, Primitive type, List<Atom> operands) ->
            List.of(
                operator, type, isCommutative(operator) ? Set.copyOf(of(operands)) : of(operands));
        case Index(Variable array, List<Subscript> subscripts)
            when Statements.leadingIndices(subscripts).size() == subscripts.size() ->
            List.of("index", of(List.of(array)), of(Statements.leadingIndices(subscripts)));
        case ArrayOf literal -> List.of("array", of(literal.rows()));
        case Parallel map when Statements.isMap(map) -> {
          values.put(map.axes().getFirst().index(), number(List.of("axis", depth)));
          yield List.of("map", of(map.sizes()), of(Nested.point(map), depth + 1));
        }
        default -> List.of(new Object());
      };
    }

    private int number(Object key) {
      numbers.putIfAbsent(key, numbers.size());
      return Objects.requireNonNull(numbers.get(key));
    }
  }

  public static boolean isCommutative(Operator operator) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL, MULTIPLY_HIGH -> true;
      default -> operator.reducesInAnyOrder();
    };
  }
}
