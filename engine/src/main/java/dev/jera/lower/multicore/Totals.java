package dev.jera.lower.multicore;

import dev.jera.core.Sink;
import dev.jera.lower.Accumulation;
import dev.jera.lower.Points;
import dev.jera.lower.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The host's running results of a kernel's whole-array reductions. */
final class Totals {
  private final Points points;
  private final Map<Sink, Accumulation> totals = new IdentityHashMap<>();

  Totals(Points points) {
    this.points = points;
    reductions(points)
        .forEach(sink -> totals.put(sink, new Accumulation(points.lowering(), sink.combiner())));
  }

  /** The reductions that span threads. Segmented ones do not. */
  static List<Sink.Reduce> reductions(Points points) {
    return points.parallel().axes().size() == 1 ? points.sinks(Sink.Reduce.class) : List.of();
  }

  Accumulation of(Sink.Reduce sink) {
    return Objects.requireNonNull(totals.get(sink));
  }

  /** All of the kernel's results. */
  List<Value> results() {
    var reduced = new IdentityHashMap<Sink, List<Value>>();
    reductions(points).forEach(sink -> reduced.put(sink, of(sink).current()));
    return points.results(reduced);
  }
}
