package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.FreeVariables;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What a GPU's threads and thread blocks can do with the points of a nest, and do well. */
record GridLimits(Parallel nest, Set<Variable> variant, Predicate<Call> isConstant) {
  /** A thread cannot call, and the memory that it needs must be known at launch. */
  boolean fitsThread() {
    return !any(
        nest,
        statement ->
            switch (statement.expression()) {
              case Call call -> !isConstant.test(call);
              case Index _, Transpose _, If _, Opaque _ -> false;
              case Update update -> isIrregular(update.value()) || isIrregular(update.array());
              default -> statement.results().stream().anyMatch(this::isIrregular);
            });
  }

  /**
   * A block pays where a point has several steps of innermost parallelism, or repeats one, so that
   * shared memory saves trips to device memory. One step alone does as well in a flat kernel.
   */
  boolean suitsBlock() {
    List<Parallel> steps = Lists.map(Nests.inner(nest), Nests::collapse);
    boolean repeats =
        nest.statements().stream()
            .anyMatch(
                statement ->
                    statement.expression() instanceof Loop
                        && !Nests.inner(nest, List.of(statement)).isEmpty());
    return Nests.isMap(nest)
        && (steps.size() > 1 || repeats)
        && steps.stream().allMatch(step -> Collections.disjoint(step.sizes(), variant))
        && (repeats || steps.stream().allMatch(step -> Nests.inner(step).isEmpty()))
        && !any(
            nest,
            statement ->
                statement.expression() instanceof Accumulate
                    || statement.expression() instanceof Contribute);
  }

  /** The arrays that a block would keep in shared memory. Those that a loop carries count twice. */
  List<Type> blockArrays() {
    var arrays = new ArrayList<Type>();
    new Walker() {
      @Override
      public void statement(Statement statement) {
        switch (statement.expression()) {
          case Index _, Transpose _, Update _, Opaque _ -> {}
          case If _ -> super.statement(statement);
          case Loop _ -> {
            add(statement);
            add(statement);
            super.statement(statement);
          }
          default -> add(statement);
        }
      }

      private void add(Statement statement) {
        arrays.addAll(
            Lists.map(Lists.filter(statement.results(), Variable::isArray), Variable::type));
      }
    }.statements(nest.statements());
    return arrays;
  }

  /**
   * Whether a thread to each outer point would use memory badly, however many there are:
   * neighbouring threads would each walk a row of their own, or keep a large array that is costly
   * to compute.
   */
  boolean needsInnerThreads() {
    Variable outermost = nest.axes().getLast().index();
    var rows = new HashSet<Variable>();
    for (Statement statement : nest.statements()) {
      if (statement.expression() instanceof Index index
          && FreeVariables.of(statement).contains(outermost)
          && statement.result().isArray()
          && !variant.contains(index.array())) {
        rows.add(statement.result());
      }
    }
    return Nests.inner(nest).stream()
        .anyMatch(
            step ->
                (Nests.isMap(step) && !Nests.inner(step).isEmpty())
                    || any(
                        step,
                        statement ->
                            walksRow(statement, rows, outermost, step.axes().getLast().index())));
  }

  private static boolean walksRow(
      Statement statement, Set<Variable> rows, Variable outer, Variable inner) {
    return statement.expression() instanceof Index(Variable array, List<Subscript> subscripts)
        && subscripts.getLast().equals(new Subscript.At(inner))
        && (rows.contains(array) || subscripts.contains(new Subscript.At(outer)));
  }

  private boolean isIrregular(Atom value) {
    return !Collections.disjoint(value.type().shape(), variant);
  }

  private static boolean any(Parallel parallel, Predicate<Statement> test) {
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
}
