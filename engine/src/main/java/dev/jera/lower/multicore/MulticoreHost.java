package dev.jera.lower.multicore;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;

import dev.jera.core.Expression.Parallel;
import dev.jera.core.Sink;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.Sweep;
import dev.jera.lower.Value;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The host of a CPU program: picks the algorithm for each kernel. */
public final class MulticoreHost implements Site {
  @Override
  public List<Value> run(Lowering lowering, Points points) {
    points.prepare();
    Parallel parallel = points.parallel();
    boolean carries = parallel.scans() || !points.sinks(Sink.Reduce.class).isEmpty();
    boolean whole = parallel.axes().size() == 1;
    var totals = new Totals(points);
    var histograms = new SubHistograms(points);
    if (whole && parallel.scans()) {
      new ChainedScan(points).launch(totals);
    } else if (histograms.arePossible()) {
      histograms.launchOr(totals, () -> launchPlain(points, totals, carries));
    } else {
      launchPlain(points, totals, carries);
    }
    return totals.results();
  }

  private static void launchPlain(Points points, Totals totals, boolean carries) {
    if (Totals.reductions(points).isEmpty()) {
      launchBoxes(points, carries);
    } else {
      Chunks chunks = Chunks.forReduction(points);
      Map<Sink, BinWriter> writers = sharedWriters(points);
      chunks.launch("segred", totals, chunk -> chunks.sweep(chunk, writers));
    }
  }

  /** Each row of a segmented reduction or scan stays with one thread. */
  private static void launchBoxes(Points points, boolean carries) {
    List<Term> sizes = points.sizes();
    List<Term> cut = sizes.subList(0, sizes.size() - (carries ? 1 : 0));
    List<Term> uncut = Lists.drop(sizes, cut.size());
    Map<Sink, BinWriter> writers = sharedWriters(points);
    launch(
        points,
        !carries ? "segmap" : points.parallel().scans() ? "segscan" : "segred",
        cut,
        multiply(points.work(), product(uncut)),
        (starts, ends) ->
            Sweep.box(
                points,
                writers,
                Lists.concat(starts, Lists.map(uncut, _ -> ZERO)),
                Lists.concat(ends, uncut)));
  }

  static Map<Sink, BinWriter> sharedWriters(Points points) {
    var writers = new IdentityHashMap<Sink, BinWriter>();
    for (Sink.Scatter sink : points.sinks(Sink.Scatter.class)) {
      writers.put(sink, BinWriter.shared(points.lowering(), sink.bins(), points.outputs(sink)));
    }
    return writers;
  }

  /** Launches a kernel whose body is given the starts and the ends of its box. */
  static void launch(
      Points points,
      String kind,
      List<Term> sizes,
      Term work,
      BiConsumer<List<Term>, List<Term>> body) {
    Lowering lowering = points.lowering();
    List<Code.Range> ranges =
        Lists.map(
            sizes,
            size ->
                new Code.Range(
                    new Local("start", Primitive.I64), new Local("end", Primitive.I64), size));
    Code.Kernel kernel = lowering.kernel(kind, points.parallel().origin().span());
    List<Code> code =
        lowering.at(
            THREAD,
            () ->
                body.accept(
                    Lists.map(ranges, Code.Range::start), Lists.map(ranges, Code.Range::end)));
    lowering.code().emit(new Code.Launch(kernel, ranges, work, code));
  }
}
