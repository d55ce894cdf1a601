package dev.jera.extract;

import dev.jera.core.Axis;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.FreeVariables;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.core.Work;
import dev.jera.diagnostic.Fault;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Questions about the shape of a nest, and the joining of perfect ones. */
final class Nests {
  private Nests() {}

  /**
   * Joins a map of a map into one index space, as deep as the nest is perfect but for cheap
   * statements.
   */
  static Parallel collapse(Parallel outer) {
    List<Statement> statements = outer.statements();
    if (!isMap(outer)
        || statements.isEmpty()
        || !(statements.getLast().expression() instanceof Parallel inner)
        || !isMap(inner)
        || !allowsInner(outer, inner)) {
      return outer;
    }
    List<Statement> before = statements.subList(0, statements.size() - 1);
    List<Integer> positions =
        Lists.map(
            outer.sinks(),
            sink -> statements.getLast().results().indexOf(sink.operands().getFirst()));
    Set<Variable> variant = bound(outer.with(before, List.of()));
    if (positions.contains(-1)
        || !before.stream().allMatch(Nests::isCheap)
        || !Collections.disjoint(inner.sizes(), variant)
        || !inner.types().stream().allMatch(type -> Collections.disjoint(type.shape(), variant))) {
      return outer;
    }
    return collapse(
        new Parallel(
            outer.level(),
            Lists.concat(outer.axes(), inner.axes()),
            Lists.concat(before, inner.statements()),
            Lists.map(positions, inner.sinks()::get),
            outer.origin()));
  }

  static List<Statement> beforeScans(Parallel parallel) {
    return parallel.statements().stream()
        .takeWhile(statement -> !(statement.expression() instanceof Prefix))
        .toList();
  }

  static boolean isMap(Parallel parallel) {
    return !parallel.scans() && parallel.sinks().stream().allMatch(Sink.Collect.class::isInstance);
  }

  /** Whether attributes let an inner construct's points be spread over threads. */
  static boolean allowsInner(Parallel outer, Parallel inner) {
    return !outer.origin().hints().contains(Origin.Hint.SEQUENTIAL_INNER)
        && !inner.origin().hints().contains(Origin.Hint.SEQUENTIAL_OUTER);
  }

  /**
   * Whether a statement may be repeated at each point of an inner construct, or left out if it has
   * none.
   */
  static boolean isCheap(Statement statement) {
    return switch (statement.expression()) {
      case Operation operation -> !Work.isElementary(operation.operator());
      case Index _, Transpose _ -> true;
      case Check check -> check.fault().kind() != Fault.Kind.ASSERTION;
      default -> false;
    };
  }

  /** Whether any statement of a construct, at any depth, passes the test. */
  static boolean any(Parallel parallel, Predicate<Statement> test) {
    var search =
        new Walker() {
          boolean found;

          @Override
          public void statement(Statement statement) {
            found = found || test.test(statement);
            super.statement(statement);
          }
        };
    search.expression(parallel);
    return search.found;
  }

  /**
   * The results of reads whose place depends on what a point has read, which may miss every cache.
   */
  static Set<Variable> gathered(Parallel nest) {
    var varying = new HashSet<>(Lists.map(nest.axes(), Axis::index));
    var loaded = new HashSet<Variable>();
    var gathered = new HashSet<Variable>();
    new Walker() {
      @Override
      public void statement(Statement statement) {
        if (!isCheap(statement)) {
          super.statement(statement);
          return;
        }
        Set<Variable> used = FreeVariables.of(statement);
        boolean loads = statement.expression() instanceof Index && !statement.result().isArray();
        boolean varies = !Collections.disjoint(varying, used);
        boolean fromLoad = !Collections.disjoint(loaded, used);
        for (Variable result : statement.results()) {
          if (varies) {
            varying.add(result);
          }
          if (fromLoad || (varies && loads)) {
            loaded.add(result);
          }
          if (fromLoad && loads) {
            gathered.add(result);
          }
        }
      }
    }.statements(nest.statements());
    return gathered;
  }

  /** Every variable that a construct binds, at any depth. */
  static Set<Variable> bound(Parallel parallel) {
    var bound = new HashSet<Variable>();
    new Walker() {
      @Override
      protected void bind(Variable variable) {
        bound.add(variable);
      }
    }.expression(parallel);
    return bound;
  }

  /**
   * The next level of parallelism: constructs among the statements or in their loops and branches.
   */
  static List<Parallel> inner(Parallel outer, List<Statement> statements) {
    return Lists.flatMap(
        statements,
        statement ->
            switch (statement.expression()) {
              case Parallel parallel ->
                  allowsInner(outer, parallel) ? List.of(parallel) : List.of();
              case Loop loop -> inner(outer, loop.body().statements());
              case Accumulate accumulate -> inner(outer, accumulate.body().statements());
              case If branch ->
                  inner(
                      outer,
                      Lists.concat(branch.then().statements(), branch.otherwise().statements()));
              default -> List.of();
            });
  }

  static List<Parallel> inner(Parallel outer) {
    return inner(outer, outer.statements());
  }
}
