package dev.jera.lower;

import static dev.jera.imp.Terms.ZERO;

import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * One thread's pass along part of the last axis, with the running values of its reductions and
 * scans.
 */
public final class Sweep {
  private final Points points;
  private final Lowering lowering;
  private final Map<Sink, BinWriter> writers;
  private final Map<Sink, Accumulation> reductions = new IdentityHashMap<>();
  private final Map<Prefix, Accumulation> scans = new IdentityHashMap<>();

  /** Starts every running value at its neutral element. Each scatter has a writer. */
  public Sweep(Points points, Map<Sink, BinWriter> writers) {
    this.points = points;
    this.lowering = points.lowering();
    this.writers = writers;
    for (Sink.Reduce reduce : points.sinks(Sink.Reduce.class)) {
      reductions.put(reduce, new Accumulation(lowering, reduce.combiner()));
    }
    for (Prefix prefix : points.prefixes()) {
      scans.put(prefix, new Accumulation(lowering, prefix.combiner()));
    }
  }

  /** Writes the loops in which one thread runs every point, and gives the results. */
  public static List<Value> sequentially(Points points) {
    points.prepare();
    var writers = new IdentityHashMap<Sink, BinWriter>();
    for (Sink.Scatter sink : points.sinks(Sink.Scatter.class)) {
      writers.put(sink, BinWriter.exclusive(points.lowering(), sink.bins(), points.outputs(sink)));
    }
    return points.results(
        box(points, writers, Lists.map(points.sizes(), _ -> ZERO), points.sizes()));
  }

  /**
   * Writes the loops over a box that spans the whole last axis, if anything is carried along it.
   * Gives the results of the reductions that have no memory.
   */
  public static Map<Sink, List<Value>> box(
      Points points, Map<Sink, BinWriter> writers, List<Term> starts, List<Term> ends) {
    var reduced = new IdentityHashMap<Sink, List<Value>>();
    Lowering lowering = points.lowering();
    int last = starts.size() - 1;
    nest(
        lowering.code(),
        starts.subList(0, last),
        ends,
        List.of(),
        outer -> {
          var sweep = new Sweep(points, writers);
          sweep.run(outer, starts.get(last), ends.get(last));
          for (Sink.Reduce sink : points.sinks(Sink.Reduce.class)) {
            List<Value> totals = sweep.reduction(sink).current();
            if (outer.isEmpty()) {
              reduced.put(sink, totals);
            } else {
              lowering.write(Lists.map(points.outputs(sink), output -> output.at(outer)), totals);
            }
          }
        });
    return reduced;
  }

  private static void nest(
      CodeBuilder code,
      List<Term> starts,
      List<Term> ends,
      List<Term> indices,
      Consumer<List<Term>> body) {
    int depth = indices.size();
    if (depth == starts.size()) {
      body.accept(indices);
    } else {
      code.forEach(
          starts.get(depth),
          ends.get(depth),
          i -> nest(code, starts, ends, Lists.concat(indices, List.of(i)), body));
    }
  }

  public Accumulation reduction(Sink.Reduce sink) {
    return Objects.requireNonNull(reductions.get(sink));
  }

  public Accumulation scan(Prefix prefix) {
    return Objects.requireNonNull(scans.get(prefix));
  }

  /** Writes the loop over some points of the row that the outer indices pick. */
  public void run(List<Term> outer, Term from, Term to) {
    boolean independent = areScalar(reductions.values()) && areScalar(scans.values());
    lowering.code().loop(from, to, independent, i -> point(Lists.concat(outer, List.of(i))));
  }

  /**
   * Writes a loop that only takes the scans over some points of the only axis, to find their
   * totals.
   */
  public void rehearse(Term from, Term to) {
    Consumer<Prefix> reduce = prefix -> scan(prefix).fold(lowering.values(prefix.values()), false);
    lowering
        .code()
        .loop(from, to, areScalar(scans.values()), i -> points.rehearse(List.of(i), reduce));
  }

  private static boolean areScalar(Collection<Accumulation> running) {
    return running.stream().allMatch(Accumulation::isScalar);
  }

  private void point(List<Term> indices) {
    points.run(
        indices,
        prefix -> {
          scan(prefix).fold(lowering.values(prefix.values()), true);
          return scan(prefix).snapshot();
        });
    for (Sink sink : points.parallel().sinks()) {
      switch (sink) {
        case Sink.Collect _ -> {}
        case Sink.Reduce reduce -> reduction(reduce).fold(lowering.values(reduce.values()), false);
        case Sink.Scatter scatter ->
            Objects.requireNonNull(writers.get(sink))
                .write(lowering.terms(scatter.indices()), lowering.values(scatter.values()));
      }
    }
  }
}
