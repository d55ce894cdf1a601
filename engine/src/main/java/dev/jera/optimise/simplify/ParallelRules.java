package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.optimise.analysis.Combiners;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Unrolls tiny parallel constructs, splits their combiners, and removes sinks that repeat. */
final class ParallelRules {
  private static final int MOST_POINTS = 16;

  /** The most operations that an unrolled construct may have, with up to four points or more. */
  private static final int UNROLLED_FEW = 512;

  private static final int UNROLLED_MANY = 128;

  private final Simplifier simplifier;

  /** The combiners of prefixes, which are rewritten outside their {@code Parallel}. */
  private final IdentityHashMap<Prefix, List<Part>> prefixParts = new IdentityHashMap<>();

  /** An independent part of a combiner, simplified, and the components that it combines. */
  private record Part(Combiner combiner, List<Integer> positions) {
    <T> List<T> of(List<T> components) {
      return Lists.map(positions, components::get);
    }
  }

  /** A sink, and the old variables that its results replace. */
  private record Output(Sink sink, List<Variable> results) {}

  ParallelRules(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  void apply(List<Variable> results, Parallel old) {
    for (Statement statement : old.statements()) {
      if (statement.expression() instanceof Prefix prefix) {
        prefixParts.put(prefix, parts(prefix.combiner()));
      }
    }
    List<Supplier<Output>> prepared =
        Lists.flatMap(Lists.zip(old.sinks(), old.bySink(results), Output::new), this::prepare);
    List<Axis> axes = Lists.map(old.axes(), simplifier::axis);
    var outputs = new ArrayList<Output>();
    List<Statement> statements =
        simplifier.scopes.scope(
            () -> {
              axes.forEach(axis -> simplifier.facts.assumeIndex(axis.index(), axis.size()));
              if (axes.size() == 1) {
                simplifier.scopes.countTo(axes.getFirst().size());
              }
              simplifier.statements(old.statements());
              prepared.forEach(output -> outputs.add(output.get()));
            });
    var parallel =
        new Parallel(old.level(), axes, statements, Lists.map(outputs, Output::sink), old.origin());
    if (isTiny(parallel)) {
      simplifier.become(
          Lists.flatMap(outputs, Output::results),
          Unrolling.run(simplifier, parallel, simplifier.overwrites.areStable(results)));
    } else {
      keep(parallel, outputs);
    }
  }

  void prefix(List<Variable> results, Prefix old) {
    var index = (Variable) simplifier.plain(old.index());
    for (Part part : Objects.requireNonNull(prefixParts.get(old))) {
      simplifier.keep(
          part.of(results),
          new Prefix(index, part.combiner(), simplifier.atoms(part.of(old.values()))));
    }
  }

  private List<Part> parts(Combiner whole) {
    List<List<Integer>> groups = Combiners.independentParts(whole);
    return Lists.map(
        groups,
        positions -> {
          Combiner part = Combiners.restrict(whole, positions);
          if (groups.size() > 1) {
            Body body = part.operator().body();
            var operator =
                new Lambda(
                    part.operator().parameters(),
                    Statements.slice(body.statements(), body.results()));
            part = new Combiner(operator, part.neutral(), part.commutative());
          }
          return new Part(simplifier.combiner(part), positions);
        });
  }

  /** Rewrites what a sink takes from outside now, and leaves its operands until they are bound. */
  private List<Supplier<Output>> prepare(Output old) {
    return switch (old.sink()) {
      case Sink.Collect(Atom value, Type oldRow) -> {
        Type row = simplifier.type(oldRow);
        yield List.of(
            () -> {
              Atom collected = simplifier.arrays.uncopied(simplifier.atom(value));
              return new Output(new Sink.Collect(collected, row), old.results());
            });
      }
      case Sink.Reduce(Combiner combiner, List<Atom> values) ->
          Lists.map(
              parts(combiner),
              part ->
                  () ->
                      new Output(
                          new Sink.Reduce(part.combiner(), simplifier.atoms(part.of(values))),
                          part.of(old.results())));
      case Sink.Scatter scatter when scatter.bins().combiner().isPresent() ->
          Lists.map(
              parts(scatter.bins().combiner().get()),
              part -> {
                List<Variable> arrays =
                    Lists.map(part.of(scatter.bins().arrays()), simplifier::variable);
                var bins = new Bins(arrays, scatter.bins().rank(), Optional.of(part.combiner()));
                return scatter(bins, scatter, part.of(scatter.values()), part.of(old.results()));
              });
      case Sink.Scatter scatter ->
          List.of(
              scatter(simplifier.bins(scatter.bins()), scatter, scatter.values(), old.results()));
    };
  }

  private Supplier<Output> scatter(
      Bins bins, Sink.Scatter old, List<Atom> values, List<Variable> results) {
    return () ->
        new Output(
            new Sink.Scatter(bins, simplifier.atoms(old.indices()), simplifier.atoms(values)),
            results);
  }

  private static boolean isTiny(Parallel parallel) {
    return parallel.level() == Level.OPEN
        && parallel.sizes().getFirst() instanceof Literal(Constant size)
        && size.bits() >= 0
        && size.bits() <= MOST_POINTS
        && parallel.sinks().stream().noneMatch(Sink.Scatter.class::isInstance)
        && (size.bits() <= 1
            || Work.of(parallel, Set.of())
                .atMost(size.bits() <= ArrayRules.SEARCHED ? UNROLLED_FEW : UNROLLED_MANY));
  }

  private void keep(Parallel parallel, List<Output> outputs) {
    var kept = new ArrayList<Output>();
    var afterwards = new ArrayList<Runnable>();
    for (Output output : outputs) {
      boolean stable = simplifier.overwrites.areStable(output.results());
      Index source = copiedArray(parallel, output.sink());
      Optional<Output> twin =
          stable && kept.size() < MOST_POINTS
              ? kept.stream().filter(other -> gives(other, output.sink())).findFirst()
              : Optional.empty();
      if (source != null) {
        afterwards.add(
            () -> {
              var array = (Variable) simplifier.indexing.index(source.array(), source.subscripts());
              simplifier.become(output.results().getFirst(), simplifier.arrays.copy(array, stable));
            });
      } else if (twin.isPresent()) {
        afterwards.add(
            () -> simplifier.become(output.results(), simplifier.atoms(twin.get().results())));
      } else {
        kept.add(output);
      }
    }
    simplifier.keepOnce(
        Lists.flatMap(kept, Output::results),
        parallel.with(parallel.statements(), Lists.map(kept, Output::sink)),
        parallel.statements());
    afterwards.forEach(Runnable::run);
  }

  private boolean gives(Output output, Sink sink) {
    return simplifier.overwrites.areStable(output.results())
        && output.sink().operands().equals(sink.operands())
        && switch (sink) {
          case Sink.Collect _ -> output.sink() instanceof Sink.Collect;
          case Sink.Reduce(Combiner combiner, _) ->
              output.sink() instanceof Sink.Reduce other
                  && Combiners.areSame(combiner, other.combiner());
          case Sink.Scatter _ -> false;
        };
  }

  /** The array, or row of one, that a sink collects unchanged. */
  private @Nullable Index copiedArray(Parallel parallel, Sink sink) {
    if (parallel.level() != Level.OPEN
        || !(sink instanceof Sink.Collect collect
            && simplifier.scopes.definition(collect.value())
                instanceof Index(var array, var all))) {
      return null;
    }
    Axis axis = parallel.axes().getFirst();
    List<Atom> indices = Statements.leadingIndices(all);
    int last = all.size() - 1;
    boolean whole =
        indices.size() == all.size()
            && indices.get(last).equals(axis.index())
            && simplifier.scopes.survives(array)
            && indices.subList(0, last).stream().allMatch(simplifier.scopes::survives)
            && simplifier.facts.areEqual(axis.size(), array.shape().get(last))
            && parallel.statements().stream().noneMatch(one -> one.expression() instanceof Check);
    return whole ? new Index(array, all.subList(0, last)) : null;
  }
}
