package dev.jera.lower;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** For each array of a definition, the array whose memory it took over through in-place updates. */
final class Origins extends Walker {
  private final Map<Variable, Variable> origins = new HashMap<>();
  private final Set<Variable> fresh = new HashSet<>();

  /** The results of branches that are not fresh on both sides. */
  private final Set<Variable> chosen = new HashSet<>();

  private final Set<Atom> transposed = new HashSet<>();
  private final Map<Variable, List<Integer>> orders = new HashMap<>();
  private final Map<Variable, Integer> uses = new HashMap<>();

  /** Arrays that are used other than by indexing, and the arrays that they are slices of. */
  private final Set<Variable> exposed = new HashSet<>();

  private final Map<Variable, Variable> sliceOf = new HashMap<>();

  Origins(Definition definition) {
    body(definition.body());
  }

  /** The variable itself, unless it is an update of another. */
  Variable of(Variable array) {
    return origins.getOrDefault(array, array);
  }

  /** Whether the atom goes back to a statement that fills new memory, wherever that is. */
  boolean isFresh(Atom atom) {
    return atom instanceof Variable array && fresh.contains(of(array));
  }

  /** Whether some statements make the array, and could make it in any memory. */
  boolean isPlaceable(Atom atom, List<Statement> statements) {
    return atom instanceof Variable array
        && (isFresh(array) || chosen.contains(of(array)))
        && statements.stream().anyMatch(statement -> statement.results().contains(of(array)));
  }

  private boolean builds(Body body, int position) {
    Atom result = body.results().get(position);
    return isFresh(result) && isPlaceable(result, body.statements());
  }

  /** Whether the array must be copied to be in row-major order. */
  boolean isTransposed(Atom array) {
    return transposed.contains(array);
  }

  /** The order of the transposition that is the array's one use, if it has no other. */
  Optional<List<Integer>> onlyTransposed(Variable array) {
    return Optional.ofNullable(orders.get(array)).filter(_ -> uses.getOrDefault(array, 0) == 1);
  }

  /** Whether the array is only ever indexed down to scalars. */
  boolean isOnlyRead(Variable array) {
    return !exposed.contains(array);
  }

  /** Whether a loop's array stays in the same memory throughout. */
  boolean staysInPlace(Loop loop, int position) {
    return loop.body().results().get(position) instanceof Variable next
        && next.isArray()
        && of(next) == loop.parameters().get(position);
  }

  @Override
  protected void use(Variable variable) {
    uses.merge(variable, 1, Integer::sum);
    for (Variable array = variable; array != null && array.isArray(); array = sliceOf.get(array)) {
      exposed.add(array);
    }
  }

  @Override
  public void statement(Statement statement) {
    List<Variable> results = statement.results();
    if (statement.expression() instanceof Index index) {
      uses.merge(index.array(), 1, Integer::sum);
      sliceOf.put(statement.result(), index.array());
      return;
    }
    super.statement(statement);
    switch (statement.expression()) {
      case Update update -> takeOver(statement.result(), update.array());
      case Concatenate _, ArrayOf _, Blank _, Copy _ -> fresh.add(statement.result());
      case Transpose transpose -> {
        transposed.add(statement.result());
        orders.put(transpose.array(), transpose.order());
      }
      case Accumulate accumulate -> {
        List<Variable> bins = accumulate.bins().arrays();
        Lists.pairwise(results.subList(0, bins.size()), bins, this::takeOver);
      }
      case Parallel parallel ->
          Lists.pairwise(parallel.sinks(), parallel.bySink(results), this::sunk);
      case Loop loop -> {
        for (int i = 0; i < results.size(); i++) {
          if (staysInPlace(loop, i)) {
            takeOver(results.get(i), (Variable) loop.initial().get(i));
          }
        }
      }
      case If branch -> {
        for (int i = 0; i < results.size(); i++) {
          if (results.get(i).isArray()) {
            Variable then = (Variable) branch.then().results().get(i);
            if (of(then) == of((Variable) branch.otherwise().results().get(i))) {
              takeOver(results.get(i), then);
            } else {
              boolean builds = builds(branch.then(), i) && builds(branch.otherwise(), i);
              (builds ? fresh : chosen).add(results.get(i));
            }
          }
        }
      }
      default -> {}
    }
  }

  private void sunk(Sink sink, List<Variable> results) {
    switch (sink) {
      case Sink.Collect _ -> fresh.addAll(results);
      case Sink.Reduce _ -> {}
      case Sink.Scatter scatter -> Lists.pairwise(results, scatter.bins().arrays(), this::takeOver);
    }
  }

  private void takeOver(Variable result, Variable array) {
    origins.put(result, of(array));
  }
}
