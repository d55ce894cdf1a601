package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a construct over a flattened nest of maps into a nest of the same shape, so that the two
 * can fuse with no division to get the indices back. A scatter becomes an accumulator around it.
 */
public final class Unflattening extends Respacing {
  /** The arrays that are flattened only to be read by constructs that can become nests. */
  private final Map<Variable, Variable> sources;

  private Unflattening(Map<Variable, Variable> sources) {
    this.sources = sources;
  }

  public static Optional<Definition> run(Definition definition) {
    var survey = new Survey();
    survey.body(definition.body());
    survey.sources.entrySet().removeIf(entry -> survey.uses.getOrDefault(entry.getValue(), 0) > 1);
    survey.sources.keySet().removeIf(survey.uses::containsKey);
    return survey.sources.isEmpty()
        ? Optional.empty()
        : new Unflattening(survey.sources).rewrite(definition);
  }

  /** Counts the uses of maps' results, and those of flattened ones that a nest cannot serve. */
  private static final class Survey extends Walker {
    final Map<Variable, Variable> sources = new HashMap<>();
    final Map<Variable, Integer> uses = new HashMap<>();
    private final Set<Variable> mapped = new HashSet<>();
    private @Nullable Parallel current;

    @Override
    protected void use(Variable variable) {
      if (mapped.contains(variable) || sources.containsKey(variable)) {
        uses.merge(variable, 1, Integer::sum);
      }
    }

    @Override
    public void statement(Statement statement) {
      Expression expression = statement.expression();
      if (current != null && flatRead(current, expression, sources) != null) {
        return;
      }
      Parallel outer = current;
      current = expression instanceof Parallel parallel && canNest(parallel) ? parallel : null;
      expression(expression);
      current = outer;
      if (expression instanceof Parallel map && Statements.isMap(map)) {
        mapped.addAll(statement.results());
      } else if (expression instanceof Reshape(Variable array, List<Atom> shape)
          && shape.size() == 1
          && mapped.contains(array)) {
        sources.put(statement.result(), array);
      }
    }
  }

  private static boolean canNest(Parallel parallel) {
    return plainScatter(parallel).isPresent()
        || (parallel.level() == Level.OPEN && !Node.isOrdered(parallel));
  }

  /** The array before flattening, if the expression reads it at the construct's own index. */
  private static @Nullable Variable flatRead(
      Parallel reader, Expression expression, Map<Variable, Variable> sources) {
    Variable flat = readInStep(reader, expression);
    return flat != null && flat.shape().equals(reader.sizes()) ? sources.get(flat) : null;
  }

  @Override
  Optional<List<Variable>> respace(Parallel old) {
    return old.statements().stream()
        .map(statement -> flatRead(old, statement.expression(), sources))
        .filter(Objects::nonNull)
        .findFirst()
        .map(source -> variable(source).shape())
        .map(
            shape ->
                plainScatter(old)
                    .map(scatter -> accumulate(scatter, write -> scatter(old, shape, write)))
                    .orElseGet(() -> unflatten(old, shape)));
  }

  private void scatter(Parallel old, List<Atom> shape, Runnable write) {
    nest(
        old.with(old.statements(), List.of()),
        shape,
        List.of(),
        () -> {
          write.run();
          return List.of();
        });
  }

  private List<Variable> unflatten(Parallel old, List<Atom> shape) {
    List<Variable> nested = nest(old, shape, List.of(), () -> Lists.map(old.sinks(), this::sink));
    var results = new ArrayList<Variable>();
    Lists.pairwise(
        old.sinks(),
        old.bySink(nested),
        (Sink sink, List<Variable> values) ->
            results.addAll(
                sink instanceof Sink.Collect collect
                    ? List.of(
                        out.reshape(
                            values.getFirst(), type(collect.row().arrayOf(old.sizes())).shape()))
                    : values));
    return results;
  }

  /** Writes the levels of the nest that come after the given indices. */
  private List<Variable> nest(
      Parallel old, List<Atom> shape, List<Atom> outer, Supplier<List<Sink>> innermost) {
    return out.parallel(
        shape.get(outer.size()),
        old.origin(),
        index -> {
          List<Atom> indices = Lists.concat(outer, List.of(index));
          if (indices.size() < shape.size()) {
            List<List<Variable>> inner = old.bySink(nest(old, shape, indices, innermost));
            return Lists.zip(old.sinks(), inner, this::outerSink);
          }
          Atom flat = indices.getFirst();
          for (int k = 1; k < shape.size(); k++) {
            Atom start = out.apply(Operator.MULTIPLY, flat, shape.get(k));
            flat = out.apply(Operator.ADD, start, indices.get(k));
          }
          point(
              old,
              flat,
              array ->
                  Optional.ofNullable(sources.get(array))
                      .map(this::variable)
                      .filter(source -> source.shape().equals(shape))
                      .map(source -> out.index(source, indices)));
          return innermost.get();
        });
  }

  private Sink outerSink(Sink sink, List<Variable> inner) {
    return sink instanceof Sink.Reduce reduce
        ? new Sink.Reduce(combiner(reduce.combiner()), List.copyOf(inner))
        : new Sink.Collect(inner.getFirst());
  }
}
