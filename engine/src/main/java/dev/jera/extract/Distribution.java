package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Effects;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Splits a nest into a series of nests over the same axes. An inner {@code Parallel} adds its own
 * axis to them. A loop, branch or accumulator that is the same at every point moves outside them.
 *
 * <p>A value that passes from one nest to a later one is computed again if that is cheap. Otherwise
 * it is <em>lifted</em>: collected into an array with a dimension for each axis.
 */
final class Distribution {
  /** The most operations that are repeated to get one value back. */
  private static final int DEAREST_RECIPE = 12;

  private final Builder out = new Builder();
  private final Parallel nest;
  private final Set<Variable> variant;
  private final Set<Variable> gathered;
  private final List<Variable> indices;

  /** For each variable, the position of the last statement that uses it. The sinks come last. */
  private final Map<Variable, Integer> lastUse = new HashMap<>();

  /** The statements that get values back in a later nest, with the checks that guard them. */
  private final List<Statement> recipes = new ArrayList<>();

  private final Map<Variable, Integer> recipeCosts = new HashMap<>();
  private final Map<Atom, Variable> lifted = new HashMap<>();

  /** The statements that the next nest must run. */
  private final List<Statement> pending = new ArrayList<>();

  /** How many of the recipes an earlier nest has had, so that their checks have passed. */
  private int passed;

  private boolean divided;

  private Distribution(Parallel nest) {
    this.nest = nest;
    this.variant = Nests.bound(nest);
    this.gathered = Nests.gathered(nest);
    this.indices = Lists.map(nest.axes(), Axis::index);
    indices.forEach(index -> recipeCosts.put(index, 0));
    List<Statement> statements = nest.statements();
    for (int i = 0; i < statements.size(); i++) {
      for (Variable used : FreeVariables.of(statements.get(i))) {
        lastUse.put(used, i);
      }
    }
    FreeVariables.in(walker -> nest.sinks().forEach(walker::sink))
        .forEach(used -> lastUse.put(used, statements.size()));
  }

  /** The nest with its inner parallelism brought out, unless none can be. */
  static Optional<Body> distribute(Parallel nest) {
    var distribution = new Distribution(nest);
    return distribution.run(
        (statement, position) -> {
          if (distribution.canSpread(statement) && distribution.flush(position)) {
            distribution.spread(statement);
          } else {
            distribution.defer(statement);
          }
        });
  }

  /** The nest as a map, and then its scans and sinks, unless the map would only load. */
  static Optional<Body> separateSinks(Parallel nest) {
    var distribution = new Distribution(nest);
    int count = Nests.beforeScans(nest).size();
    return distribution.run(
        (statement, position) -> {
          distribution.defer(statement);
          if (position == count - 1
              && !distribution.pending.stream().allMatch(distribution::isReload)) {
            distribution.divided = distribution.flush(count);
          }
        });
  }

  /** Whether a statement costs no more than loading its result from a lifted array would. */
  private boolean isReload(Statement statement) {
    return statement.expression() instanceof Check
        || (statement.expression() instanceof Index && !gathered.contains(statement.result()));
  }

  /** Offers each statement before the first scan to the step; the rest stay with the sinks. */
  private Optional<Body> run(BiConsumer<Statement, Integer> step) {
    List<Statement> offered = Nests.beforeScans(nest);
    Body body =
        out.body(
            () -> {
              for (int i = 0; i < offered.size(); i++) {
                step.accept(offered.get(i), i);
              }
              pending.addAll(Lists.drop(nest.statements(), offered.size()));
              return finish();
            });
    return divided ? Optional.of(body) : Optional.empty();
  }

  private List<Variable> finish() {
    Predicate<Sink> isReady =
        sink -> sink instanceof Sink.Collect collect && lifted.containsKey(collect.value());
    Parallel last = over(List.of(), pending, Lists.filter(nest.sinks(), isReady.negate()));
    Iterator<List<Variable>> computed =
        last.bySink(
                pending.isEmpty() && last.sinks().isEmpty()
                    ? List.<Variable>of()
                    : out.parallel(last))
            .iterator();
    return Lists.flatMap(
        nest.sinks(), sink -> isReady.test(sink) ? lift(sink.operands()) : computed.next());
  }

  private void defer(Statement statement) {
    int cost = Collections.disjoint(gathered, statement.results()) ? 1 : DEAREST_RECIPE + 1;
    for (Variable used : Lists.filter(FreeVariables.of(statement), variant::contains)) {
      cost += recipeCosts.getOrDefault(used, DEAREST_RECIPE);
    }
    // An access stays behind any pending statement, which may be what guards it.
    boolean total =
        statement.expression() instanceof Operation operation
            && !operation.operator().isPartial(operation.type());
    if (Nests.isCheap(statement) && cost <= DEAREST_RECIPE && (total || pending.isEmpty())) {
      recipes.add(statement);
      for (Variable result : statement.results()) {
        recipeCosts.put(result, cost);
      }
    } else {
      pending.add(statement);
    }
  }

  /** Runs the pending statements, unless a result that is needed from here on is irregular. */
  private boolean flush(int position) {
    List<Variable> needed =
        Lists.filter(
            Lists.flatMap(pending, Statement::results),
            result -> lastUse.getOrDefault(result, -1) >= position);
    if (!areRegular(needed)) {
      return false;
    }
    if (!pending.isEmpty()) {
      List<Variable> arrays = out.parallel(over(List.of(), pending, collect(needed)));
      passed = recipes.size();
      keep(needed, arrays);
      pending.clear();
    }
    return true;
  }

  private boolean canSpread(Statement statement) {
    if (!areRegular(statement.results()) || Nests.inner(nest, List.of(statement)).isEmpty()) {
      return false;
    }
    return switch (statement.expression()) {
      case Parallel inner ->
          Collections.disjoint(inner.sizes(), variant)
              && combiners(inner).stream().allMatch(this::isInvariant);
      case Loop loop ->
          loop.form() instanceof Loop.For(_, Atom bound)
              && !variant.contains(bound)
              && areRegular(loop.parameters());
      case If branch -> !variant.contains(branch.condition());
      case Accumulate accumulate ->
          accumulate.bins().combiner().stream().allMatch(this::isInvariant);
      default -> false;
    };
  }

  private void spread(Statement statement) {
    divided = true;
    List<Variable> results = statement.results();
    List<Type> types = Lists.map(results, result -> result.type().arrayOf(nest.sizes()));
    keep(
        results,
        switch (statement.expression()) {
          case Parallel inner ->
              out.parallel(
                  over(
                      inner.axes(), inner.statements(), Lists.map(inner.sinks(), this::segmented)));
          case Loop loop -> interchange(loop);
          case If branch ->
              out.let(
                  "chosen",
                  types,
                  new If(
                      branch.condition(),
                      mapped(branch.then(), results),
                      mapped(branch.otherwise(), results)));
          case Accumulate accumulate ->
              out.let("accumulated", types, interchange(accumulate, results));
          default -> throw new IllegalArgumentException("cannot spread " + statement);
        });
  }

  private List<Variable> interchange(Loop loop) {
    List<Variable> initial = lift(loop.initial());
    List<Variable> parameters =
        Lists.map(
            loop.parameters(), row -> new Variable(row.name(), row.type().arrayOf(nest.sizes())));
    List<Statement> rows = Lists.zip(loop.parameters(), parameters, this::row);
    Body body =
        mapped(
            new Body(Lists.concat(rows, loop.body().statements()), loop.body().results()),
            loop.parameters());
    return out.loop(new Loop(parameters, List.copyOf(initial), loop.form(), body));
  }

  private Accumulate interchange(Accumulate accumulate, List<Variable> results) {
    var segmenter =
        new Rewriter(out) {
          @Override
          public Expression expression(Expression old) {
            return old instanceof Contribute(Variable handle, List<Atom> place, List<Atom> values)
                    && handle == accumulate.handle()
                ? new Contribute(handle, Lists.concat(indices, atoms(place)), atoms(values))
                : super.expression(old);
          }
        };
    Body body =
        mapped(
            segmenter.body(accumulate.body()),
            Lists.drop(results, accumulate.bins().arrays().size()));
    return new Accumulate(accumulate.handle(), segmented(accumulate.bins()), body);
  }

  private Sink segmented(Sink sink) {
    return sink instanceof Sink.Scatter(Bins bins, List<Atom> place, List<Atom> values)
        ? new Sink.Scatter(segmented(bins), Lists.concat(indices, place), values)
        : sink;
  }

  private Bins segmented(Bins bins) {
    return new Bins(lift(bins.arrays()), bins.rank() + indices.size(), bins.combiner());
  }

  /** The body, run at every point. Its results are typed like the models. */
  private Body mapped(Body body, List<Variable> models) {
    List<Sink> sinks =
        Lists.zip(body.results(), models, (value, model) -> new Sink.Collect(value, model.type()));
    return out.body(() -> out.parallel(over(List.of(), body.statements(), sinks)));
  }

  private List<Variable> lift(List<? extends Atom> values) {
    List<Atom> missing =
        Lists.filter(new LinkedHashSet<Atom>(values), value -> !lifted.containsKey(value));
    var arrays = new HashMap<>(lifted);
    if (!missing.isEmpty()) {
      Lists.pairwise(
          missing, out.parallel(over(List.of(), List.of(), collect(missing))), arrays::put);
    }
    return Lists.map(values, (Atom value) -> Objects.requireNonNull(arrays.get(value)));
  }

  private void keep(List<Variable> values, List<Variable> arrays) {
    Lists.pairwise(
        values,
        arrays,
        (Variable value, Variable array) -> {
          lifted.put(value, array);
          recipes.add(row(value, array));
          recipeCosts.put(value, 1);
        });
  }

  private Statement row(Variable value, Variable array) {
    return new Statement(value, new Index(array, Subscript.at(indices)));
  }

  /** An open nest over the axes and some more, which starts with the recipes that it needs. */
  private Parallel over(List<Axis> more, List<Statement> statements, List<Sink> sinks) {
    var bare =
        new Parallel(Level.OPEN, Lists.concat(nest.axes(), more), statements, sinks, nest.origin());
    Set<Variable> needed = FreeVariables.in(walker -> walker.expression(bare));
    var prologue = new ArrayDeque<Statement>();
    // A check that has passed is repeated only where it may be all that keeps an access safe.
    boolean guards = Nests.any(bare, this::needsGuard);
    for (int k = recipes.size() - 1; k >= 0; k--) {
      Statement recipe = recipes.get(k);
      if (recipe.results().isEmpty() ? guards || k >= passed : needed.contains(recipe.result())) {
        prologue.addFirst(recipe);
        needed.addAll(FreeVariables.of(recipe));
        guards |= needsGuard(recipe);
      }
    }
    return bare.with(Lists.concat(prologue, statements), sinks);
  }

  private boolean needsGuard(Statement statement) {
    return switch (statement.expression()) {
      case Check _, If _, Prefix _ -> false;
      case Index(Variable array, List<Subscript> subscripts) ->
          !subscripts.equals(Subscript.at(indices)) || !array.shape().equals(nest.sizes());
      case Expression other -> !Effects.isTotal(other);
    };
  }

  private static List<Sink> collect(List<? extends Atom> values) {
    return Lists.map(values, (Atom value) -> new Sink.Collect(value));
  }

  private static List<Combiner> combiners(Parallel parallel) {
    var combiners = new ArrayList<Combiner>();
    for (Statement statement : parallel.statements()) {
      if (statement.expression() instanceof Prefix prefix) {
        combiners.add(prefix.combiner());
      }
    }
    for (Sink sink : parallel.sinks()) {
      switch (sink) {
        case Sink.Collect _ -> {}
        case Sink.Reduce reduce -> combiners.add(reduce.combiner());
        case Sink.Scatter scatter -> scatter.bins().combiner().ifPresent(combiners::add);
      }
    }
    return combiners;
  }

  private boolean isInvariant(Combiner combiner) {
    return Collections.disjoint(FreeVariables.in(walker -> walker.combiner(combiner)), variant);
  }

  private boolean areRegular(List<Variable> values) {
    return values.stream().allMatch(value -> Collections.disjoint(value.shape(), variant));
  }
}
