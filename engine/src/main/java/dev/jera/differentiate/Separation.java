package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.MIN;
import static dev.jera.scalar.Operator.NOT_EQUAL;
import static dev.jera.scalar.Operator.SELECT;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Origin;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Replay;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Brings the active parts of a function into the forms that reverse mode has rules for.
 *
 * <p>Loops are counted. A {@code Parallel} is either <i>linear</i>, when its active sinks only
 * collect, overwrite or add and it has no active prefix, or a <i>bare</i> reduction, scan or
 * histogram, whose statements do nothing but read the operands from arrays. A minimum or maximum
 * becomes a search for the winner, which is not active, and a read of it.
 */
final class Separation extends Rewriter {
  private static final Atom NOWHERE = Atom.of(Long.MAX_VALUE);

  private final Algebra algebra;
  private final Activity activity;

  private Separation(Algebra out, Activity activity) {
    super(out);
    this.algebra = out;
    this.activity = activity;
  }

  /** A fresh copy of the function. */
  static Lambda run(Lambda function) {
    var activity = new Activity(function.parameters(), function.body());
    return new Separation(new Algebra(), activity).lambda(function);
  }

  static boolean isLinear(Sink sink) {
    return switch (sink) {
      case Sink.Collect _ -> true;
      case Sink.Reduce reduce -> Algebra.adds(reduce.combiner());
      case Sink.Scatter scatter -> scatter.bins().combiner().map(Algebra::adds).orElse(true);
    };
  }

  @Override
  public void statement(Statement old) {
    switch (old.expression()) {
      case Loop loop when loop.form() instanceof Loop.While && isActive(old) ->
          replace(old.results(), counted(loop(loop)));
      case Parallel parallel when isActive(old) -> {
        List<Boolean> active = Lists.map(parallel.bySink(old.results()), activity::hasAny);
        boolean scans =
            parallel.statements().stream()
                .anyMatch(
                    one -> one.expression() instanceof Prefix && activity.hasAny(one.results()));
        Parallel fresh = parallel(parallel);
        replace(old.results(), withoutGeneralSinks(scans ? withoutScans(fresh) : fresh, active));
      }
      default -> super.statement(old);
    }
  }

  private boolean isActive(Statement statement) {
    return activity.hasAny(statement.results()) || activity.hasAny(FreeVariables.of(statement));
  }

  /** Runs the loop once to count its turns, and again for that many. */
  private List<Variable> counted(Loop loop) {
    Loop first = new Replay(out).loop(loop);
    var count = new Variable("count", Primitive.I64);
    Body counting =
        out.body(
            () -> {
              first.body().statements().forEach(out::emit);
              return Lists.concat(
                  first.body().results(), List.of(out.apply(ADD, count, Atom.of(1))));
            });
    List<Variable> parameters = Lists.concat(first.parameters(), List.of(count));
    List<Atom> initial = Lists.concat(first.initial(), List.of(Atom.of(0)));
    Atom turns = out.loop(new Loop(parameters, initial, first.form(), counting)).getLast();
    var form = new Loop.For(new Variable("turn", Primitive.I64), turns);
    return out.loop(new Loop(loop.parameters(), loop.initial(), form, loop.body()));
  }

  /** Computes each prefix beforehand, and reads it where it stood. */
  private Parallel withoutScans(Parallel parallel) {
    Axis axis = parallel.axes().getFirst();
    var before = new ArrayList<Statement>();
    var after = new HashSet<Variable>();
    var rest = new ArrayList<Statement>();
    for (Statement statement : parallel.statements()) {
      if (statement.expression() instanceof Prefix(_, Combiner combiner, List<Atom> values)) {
        List<Sink> sinks = collect(values, Algebra.types(combiner.neutral()));
        List<Variable> arrays =
            out.parallel(new Replay(out).parallel(parallel.with(before, sinks)));
        List<Variable> scanned =
            algebra.scan(axis.size(), combiner, i -> algebra.at(arrays, List.of(i)));
        List<Subscript> here = Subscript.at(List.of(axis.index()));
        Lists.pairwise(
            statement.results(),
            scanned,
            (result, array) -> rest.add(new Statement(result, new Index(array, here))));
        after.addAll(statement.results());
      } else {
        rest.add(statement);
        if (Collections.disjoint(after, FreeVariables.of(statement))) {
          before.add(statement);
        } else {
          after.addAll(statement.results());
        }
      }
    }
    return parallel.with(rest, parallel.sinks());
  }

  /**
   * Collects the operands of the active sinks that are not linear, and combines them afterwards.
   */
  private List<Atom> withoutGeneralSinks(Parallel parallel, List<Boolean> active) {
    List<Sink> old = parallel.sinks();
    Predicate<Integer> stays = k -> !active.get(k) || isLinear(old.get(k));
    List<List<Sink>> groups =
        Lists.tabulate(old.size(), k -> stays.test(k) ? List.of(old.get(k)) : collect(old.get(k)));
    Parallel map = parallel.with(parallel.statements(), Lists.flatMap(groups, group -> group));
    var produced = new ArrayDeque<>(map.bySink(out.parallel(map)));
    boolean alone = Collections.frequency(active, true) == 1 && !parallel.scans();
    var results = new ArrayList<Atom>();
    for (int k = 0; k < old.size(); k++) {
      List<Variable> own = Lists.flatMap(groups.get(k), _ -> produced.remove());
      results.addAll(stays.test(k) ? own : combine(parallel, old.get(k), own, alone));
    }
    return results;
  }

  private static List<Sink> collect(Sink sink) {
    List<Type> rows =
        sink instanceof Sink.Scatter(Bins bins, List<Atom> indices, _)
            ? Lists.concat(
                Algebra.types(indices),
                Lists.map(bins.arrays(), one -> one.type().row(bins.rank())))
            : Algebra.types(((Sink.Reduce) sink).combiner().neutral());
    return collect(sink.operands(), rows);
  }

  private static List<Sink> collect(List<Atom> values, List<Type> rows) {
    return Lists.zip(values, rows, Sink.Collect::new);
  }

  private List<? extends Atom> combine(
      Parallel parallel, Sink sink, List<Variable> operands, boolean alone) {
    Atom size = parallel.sizes().getFirst();
    if (sink instanceof Sink.Scatter(Bins bins, _, _)) {
      List<Variable> places = operands.subList(0, bins.rank());
      List<Variable> values = Lists.drop(operands, bins.rank());
      Function<Variable, List<Atom>> place = i -> algebra.at(places, List.of(i));
      List<Variable> combined =
          bare(size, i -> new Sink.Scatter(bins, place.apply(i), algebra.at(values, List.of(i))));
      return Algebra.picksExtreme(bins.combiner().orElseThrow())
          ? List.of(
              binWinners(bins.arrays().getFirst(), place, values.getFirst(), combined.getFirst()))
          : combined;
    }
    var reduce = (Sink.Reduce) sink;
    List<Variable> combined =
        bare(size, i -> new Sink.Reduce(reduce.combiner(), algebra.at(operands, List.of(i))));
    if (!Algebra.picksExtreme(reduce.combiner())) {
      return combined;
    }
    Variable values = operands.getFirst();
    Combiner least = algebra.combiner(MIN, NOWHERE);
    Atom first =
        bare(size, i -> new Sink.Reduce(least, List.of(candidate(values, i, combined.getFirst()))))
            .getFirst();
    // If no other sink is active, the way back need only visit the winning point.
    return algebra.choose(
        out.apply(LESS, first, size),
        Algebra.types(combined),
        () -> alone ? replay(parallel, first, reduce.values()) : List.of(algebra.at(values, first)),
        reduce.combiner()::neutral);
  }

  private List<Atom> replay(Parallel parallel, Atom point, List<Atom> values) {
    var replay = new Replay(out);
    replay.replace(parallel.axes().getFirst().index(), point);
    return replay.inline(new Body(parallel.statements(), values));
  }

  private List<Variable> bare(Atom size, Function<Variable, Sink> sink) {
    return out.parallel(size, Origin.NONE, i -> List.of(sink.apply(i)));
  }

  /** For each bin, what it held at first or else the first value that gives its extreme. */
  private Atom binWinners(
      Variable initial, Function<Variable, List<Atom>> place, Variable values, Variable extremes) {
    Variable firsts =
        algebra.histogram(
            values.shape().getFirst(),
            (Variable) out.replicate(initial.shape(), NOWHERE),
            algebra.combiner(MIN, NOWHERE),
            place,
            i ->
                candidate(values, i, algebra.gather(List.of(extremes), place.apply(i)).getFirst()));
    return algebra.generate(
        initial.shape(),
        bin -> {
          Atom kept = out.index(initial, bin);
          Atom first = out.index(firsts, bin);
          Atom changed = out.apply(NOT_EQUAL, kept, out.index(extremes, bin));
          return algebra
              .choose(
                  out.apply(AND, changed, out.apply(NOT_EQUAL, first, NOWHERE)),
                  List.of(kept.type()),
                  () -> List.of(algebra.at(values, first)),
                  () -> List.of(kept))
              .getFirst();
        });
  }

  private Atom candidate(Variable values, Variable index, Atom extreme) {
    return out.apply(SELECT, out.apply(EQUAL, algebra.at(values, index), extreme), index, NOWHERE);
  }
}
