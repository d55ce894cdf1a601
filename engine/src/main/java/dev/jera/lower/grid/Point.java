package dev.jera.lower.grid;

import dev.jera.core.Atom;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.imp.Code;
import dev.jera.imp.Folds;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.Value;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The code of one point of a {@code Parallel} whose reductions and scans are all on scalars. */
final class Point {
  final Points points;
  final List<Local> indices;
  final Monoid reduction;
  final Monoid scan;

  /** The running values, which the code combines its own into. */
  final List<Local> reduced;

  final List<Local> scanned;

  /** Does everything for the point that the indices name. */
  final List<Code> whole;

  /** Only takes the scans past that point. */
  final List<Code> rehearsal;

  private final Lowering lowering;

  Point(Points points, Map<Sink, BinWriter> writers) {
    this.points = points;
    lowering = points.lowering();
    indices = Lists.map(points.sizes(), _ -> new Local("i", Primitive.I64));
    reduction =
        new Monoid(lowering, Lists.map(points.sinks(Sink.Reduce.class), Sink.Reduce::combiner));
    scan = new Monoid(lowering, Lists.map(points.prefixes(), Prefix::combiner));
    reduced = reduction.locals("reduced");
    scanned = scan.locals("scanned");
    rehearsal = lowering.at(Site.THREAD, () -> points.rehearse(indices, this::advance));
    whole =
        new Folds(lowering.target().fusedMultiplyAdd())
            .block(lowering.at(Site.THREAD, () -> run(writers)));
  }

  /** Whether anything passes along the last axis. */
  static boolean carries(Points points) {
    return !combiners(points).isEmpty();
  }

  static boolean isScalar(Points points) {
    return Lists.flatMap(combiners(points), Combiner::neutral).stream()
        .allMatch(atom -> atom.type().rank() == 0);
  }

  private static List<Combiner> combiners(Points points) {
    return Lists.concat(
        Lists.map(points.sinks(Sink.Reduce.class), Sink.Reduce::combiner),
        Lists.map(points.prefixes(), Prefix::combiner));
  }

  /** A writer for each scatter, which any thread may use. */
  static Map<Sink, BinWriter> sharedWriters(Points points) {
    var writers = new IdentityHashMap<Sink, BinWriter>();
    for (Sink.Scatter sink : points.sinks(Sink.Scatter.class)) {
      writers.put(sink, BinWriter.shared(points.lowering(), sink.bins(), points.outputs(sink)));
    }
    return writers;
  }

  List<Term> segments() {
    return points.sizes().subList(0, indices.size() - 1);
  }

  Term length() {
    return points.sizes().getLast();
  }

  /** Assigns all indices but the last. */
  void enter(List<Term> segment) {
    Lists.<Local, Term>pairwise(
        indices.subList(0, segment.size()), segment, lowering.code()::assign);
  }

  /** Writes one of the point's codes for a position along the last axis. */
  void at(Term index, List<Code> code) {
    lowering.code().assign(indices.getLast(), index);
    lowering.code().emit(code);
  }

  private void run(Map<Sink, BinWriter> writers) {
    points.run(indices, this::advance);
    for (Sink.Scatter sink : points.sinks(Sink.Scatter.class)) {
      Objects.requireNonNull(writers.get(sink))
          .write(lowering.terms(sink.indices()), lowering.values(sink.values()));
    }
    List<Atom> values = Lists.flatMap(points.sinks(Sink.Reduce.class), Sink.Reduce::values);
    reduction.fold(reduced, lowering.terms(values));
  }

  private List<Value> advance(Prefix prefix) {
    int from =
        points.prefixes().stream()
            .takeWhile(earlier -> earlier.values() != prefix.values())
            .mapToInt(earlier -> earlier.values().size())
            .sum();
    List<Local> running = scanned.subList(from, from + prefix.values().size());
    List<Value> arguments = Lists.concat(Value.of(running), lowering.values(prefix.values()));
    lowering
        .code()
        .assign(running, Value.terms(lowering.apply(prefix.combiner().operator(), arguments)));
    return Value.of(scan.copy("prefix", running));
  }
}
