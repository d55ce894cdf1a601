package dev.jera.lower.multicore;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.core.Sink;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.Accumulation;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.Sweep;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The first axis of a kernel, cut into runs that one thread sweeps. A reduction along that axis
 * leaves a partial result for each run, and the host combines those in order.
 */
final class Chunks {
  /** The work that is worth handing to another thread. */
  static final long GRAIN = 1 << 15;

  private static final long MOST_SCALAR_PARTIALS = 512;
  private static final long MOST_ARRAY_PARTIALS = 64;
  private static final long GROUP = 8;

  private final Points points;
  private final Lowering lowering;
  private final CodeBuilder code;
  private final Term work;
  private final Term length;
  private final Term count;
  private final Map<Sink, List<View>> partials = new IdentityHashMap<>();

  /** Chunks of at least the given length, where a row along the first axis costs the given work. */
  Chunks(Points points, Term work, Term shortest) {
    this.points = points;
    this.lowering = points.lowering();
    this.code = lowering.code();
    this.work = work;
    // A power of two up to 64 divides the length, so that vectors leave no remainder.
    Term size = points.sizes().getFirst();
    Term unit =
        code.let(
            "unit",
            select(
                less(size, literal(256)),
                ONE,
                select(less(size, literal(4096)), literal(16), literal(64))));
    this.length =
        code.let(
            "length",
            apply(
                Operator.AND, add(max(shortest, ONE), subtract(unit, ONE)), subtract(ZERO, unit)));
    this.count = code.let("chunks", divideUp(size, length));
    for (Sink.Reduce sink : Totals.reductions(points)) {
      partials.put(
          sink,
          Lists.map(
              sink.combiner().neutral(),
              neutral -> lowering.allocate("partial", List.of(count), neutral.type())));
    }
  }

  static Chunks forReduction(Points points) {
    Term work = rowWork(points);
    Term most = literal(reducesArrays(points) ? MOST_ARRAY_PARTIALS : MOST_SCALAR_PARTIALS);
    return new Chunks(
        points,
        work,
        max(divideUp(points.sizes().getFirst(), most), quotient(literal(GRAIN), work)));
  }

  private static boolean reducesArrays(Points points) {
    return Totals.reductions(points).stream()
        .flatMap(sink -> sink.values().stream())
        .anyMatch(value -> value.type().rank() > 0);
  }

  /** The work of one row along the first axis, which is at least 1. */
  static Term rowWork(Points points) {
    Term work = multiply(points.work(), product(Lists.drop(points.sizes(), 1)));
    return points.lowering().code().let("work", max(work, ONE));
  }

  Term count() {
    return count;
  }

  Term start(Term chunk) {
    return code.let("from", multiply(chunk, length));
  }

  Term end(Term chunk) {
    return code.let("to", min(multiply(add(chunk, ONE), length), points.sizes().getFirst()));
  }

  /** Launches the body once for each chunk, and joins the partial results into the totals. */
  void launch(String kind, Totals totals, Consumer<Term> body) {
    MulticoreHost.launch(
        points,
        kind,
        List.of(count),
        multiply(work, length),
        (starts, ends) -> code.repeat(starts.getFirst(), ends.getFirst(), body::accept));
    boolean grouped = reducesArrays(points);
    Term step = literal(grouped ? GROUP : 1);
    Term joined = code.let("joined", divideUp(count, step));
    if (grouped) {
      joinGroups(joined);
    }
    for (Sink.Reduce sink : Totals.reductions(points)) {
      Consumer<Term> join = k -> totals.of(sink).join(read(sink, multiply(k, step)));
      code.emit(lowering.at(Site.THREAD, () -> code.repeat(ZERO, joined, join::accept)));
    }
  }

  /**
   * Joins the results of neighbouring chunks into the first one's place. They are mostly in one
   * core's cache, and the host would take long to fetch them all.
   */
  private void joinGroups(Term groups) {
    Term elements =
        Totals.reductions(points).stream()
            .flatMap(sink -> partials(sink, ZERO).stream())
            .map(partial -> product(partial.shape()))
            .reduce(ZERO, Terms::add);
    MulticoreHost.launch(
        points,
        "segred_join",
        List.of(groups),
        multiply(elements, literal(GROUP)),
        (starts, ends) -> code.repeat(starts.getFirst(), ends.getFirst(), this::joinGroup));
  }

  private void joinGroup(Term group) {
    Term first = code.let("first", multiply(group, literal(GROUP)));
    Term end = code.let("end", min(add(first, literal(GROUP)), count));
    for (Sink.Reduce sink : Totals.reductions(points)) {
      var total = new Accumulation(lowering, sink.combiner());
      code.repeat(first, end, chunk -> total.join(read(sink, chunk)));
      lowering.write(partials(sink, first), total.current());
    }
  }

  private List<Value> read(Sink.Reduce sink, Term chunk) {
    return Lists.map(partials(sink, chunk), lowering::read);
  }

  /** Runs one chunk and records its partial results. */
  void sweep(Term chunk, Map<Sink, BinWriter> writers) {
    List<Term> inner = Lists.drop(points.sizes(), 1);
    List<Term> starts = Lists.concat(List.of(start(chunk)), Lists.map(inner, _ -> ZERO));
    Map<Sink, List<Value>> reduced =
        Sweep.box(points, writers, starts, Lists.concat(List.of(end(chunk)), inner));
    for (Sink.Reduce sink : Totals.reductions(points)) {
      lowering.write(partials(sink, chunk), Objects.requireNonNull(reduced.get(sink)));
    }
  }

  /** Where a chunk leaves its part of a reduction. */
  List<View> partials(Sink.Reduce sink, Term chunk) {
    return Lists.map(Objects.requireNonNull(partials.get(sink)), partial -> partial.at(chunk));
  }
}
