package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.quotient;

import dev.jera.core.Atom;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import dev.jera.lower.Accumulation;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Sweep;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reductions and scans on arrays, which threads cannot hand one another in registers. Each thread
 * runs through a chunk of a segment, and one thread for each segment joins the chunks' totals.
 */
final class Chunks {
  private final Points points;
  private final Lowering lowering;
  private final Grid grid;
  private final CodeBuilder code;
  private final List<Term> segments;
  private final Term length;
  private final Term chunks;
  private final Term chunkLength;

  /** About the square root of a segment's length balances the two steps. */
  Chunks(Points points) {
    this.points = points;
    lowering = points.lowering();
    grid = new Grid(points);
    code = grid.code;
    segments = points.sizes().subList(0, points.sizes().size() - 1);
    length = points.sizes().getLast();
    Term root = convert(Primitive.I64, apply(Operator.SQRT, convert(Primitive.F32, length)));
    Term wanted = quotient(literal(grid.target.saturation()), max(ONE, product(segments)));
    chunks = code.local("chunks", max(ONE, min(root, wanted)));
    chunkLength = code.local("length", divideUp(length, chunks));
  }

  /** Writes the launches, and gives the results of whole reductions. */
  Map<Sink, List<Value>> launch() {
    var starts = new IdentityHashMap<Prefix, List<View>>();
    points.prefixes().forEach(prefix -> starts.put(prefix, perChunk(prefix.combiner())));
    if (!starts.isEmpty()) {
      findStarts(prefix -> Objects.requireNonNull(starts.get(prefix)));
    }
    List<Sink.Reduce> sinks = points.sinks(Sink.Reduce.class);
    List<List<View>> partial = Lists.map(sinks, (Sink.Reduce sink) -> perChunk(sink.combiner()));
    Map<Sink, BinWriter> writers = Point.sharedWriters(points);
    eachChunk(
        "chunks",
        (place, from, to) -> {
          var sweep = new Sweep(points, writers);
          points
              .prefixes()
              .forEach(
                  prefix ->
                      sweep
                          .scan(prefix)
                          .set(read(Objects.requireNonNull(starts.get(prefix)), place)));
          sweep.run(place.subList(0, segments.size()), from, to);
          Lists.pairwise(
              sinks,
              partial,
              (Sink.Reduce sink, List<View> totals) ->
                  lowering.write(at(totals, place), sweep.reduction(sink).current()));
        });
    var whole = new IdentityHashMap<Sink, List<Value>>();
    Lists.pairwise(
        sinks,
        partial,
        (Sink.Reduce sink, List<View> totals) -> whole.put(sink, join(sink, totals)));
    return whole;
  }

  private void findStarts(Function<Prefix, List<View>> starts) {
    eachChunk(
        "chunk_totals",
        (place, from, to) -> {
          var sweep = new Sweep(points, Map.of());
          List<Term> segment = place.subList(0, segments.size());
          code.repeat(
              from,
              to,
              i ->
                  points.rehearse(
                      Lists.concat(segment, List.of(i)),
                      prefix -> sweep.scan(prefix).join(lowering.values(prefix.values()))));
          points
              .prefixes()
              .forEach(
                  prefix ->
                      lowering.write(
                          at(starts.apply(prefix), place), sweep.scan(prefix).current()));
        });
    for (Prefix prefix : points.prefixes()) {
      eachSegment(
          segment -> {
            var running = new Accumulation(lowering, prefix.combiner());
            code.repeat(
                ZERO,
                chunks,
                chunk -> {
                  List<Term> place = Lists.concat(segment, List.of(chunk));
                  List<Value> before = running.snapshot();
                  running.join(read(starts.apply(prefix), place));
                  lowering.write(at(starts.apply(prefix), place), before);
                });
          });
    }
  }

  private List<Value> join(Sink.Reduce sink, List<View> partial) {
    List<View> outputs =
        segments.isEmpty()
            ? Lists.map(
                sink.combiner().neutral(),
                (Atom neutral) -> lowering.allocate("total", List.of(), neutral.type()))
            : points.outputs(sink);
    eachSegment(
        segment -> {
          var running = new Accumulation(lowering, sink.combiner());
          code.repeat(
              ZERO,
              chunks,
              chunk -> running.join(read(partial, Lists.concat(segment, List.of(chunk)))));
          lowering.write(at(outputs, segment), running.current());
        });
    return Lists.map(outputs, lowering::read);
  }

  private interface ChunkBody {
    void run(List<Term> place, Term from, Term to);
  }

  private void eachChunk(String kind, ChunkBody body) {
    List<Term> shape = Lists.concat(segments, List.of(chunks));
    grid.forEach(
        kind,
        product(shape),
        index -> {
          List<Term> place = grid.position(index, shape);
          Term from = code.local("from", multiply(place.getLast(), chunkLength));
          body.run(place, from, min(add(from, chunkLength), length));
        });
  }

  private void eachSegment(Consumer<List<Term>> body) {
    grid.forEach(
        "chunk_join", product(segments), index -> body.accept(grid.position(index, segments)));
  }

  private List<View> perChunk(Combiner combiner) {
    List<Term> outer = Lists.concat(segments, List.of(chunks));
    return Lists.map(
        combiner.neutral(), (Atom neutral) -> lowering.allocate("partial", outer, neutral.type()));
  }

  private static List<View> at(List<View> arrays, List<Term> place) {
    return Lists.map(arrays, (View array) -> array.at(place));
  }

  private List<Value> read(List<View> arrays, List<Term> place) {
    return Lists.map(at(arrays, place), lowering::read);
  }
}
