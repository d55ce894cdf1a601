package dev.jera.lower.grid;

import static dev.jera.imp.Terms.literal;

import dev.jera.core.Sink;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.lower.Lowering;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a kernel's reductions end up. Segmented ones go to their arrays. Whole ones are packed into
 * one block, so that the host fetches them in one trip.
 */
final class Totals {
  private final Point point;
  private final Lowering lowering;
  private final List<Sink.Reduce> sinks;
  final Optional<View> packed;

  Totals(Point point) {
    this.point = point;
    lowering = point.points.lowering();
    sinks = point.points.sinks(Sink.Reduce.class);
    packed =
        point.segments().isEmpty() && !sinks.isEmpty()
            ? Optional.of(
                lowering.allocate(
                    "totals", Primitive.U32, List.of(literal(point.reduction.words()))))
            : Optional.empty();
  }

  /** Writes the storing of a segment's total, by one thread. */
  void store(List<Term> segment, List<Local> total) {
    List<Term> values = packed.isPresent() ? Words.split(total) : List.copyOf(total);
    List<View> cells =
        packed.isPresent()
            ? words()
            : Lists.map(
                Lists.flatMap(sinks, point.points::outputs), (View output) -> output.at(segment));
    new Cells(lowering.code(), cells).store(values);
  }

  /** Writes the host's reading of the whole reductions. */
  Map<Sink, List<Value>> read() {
    var totals = new IdentityHashMap<Sink, List<Value>>();
    if (packed.isPresent()) {
      List<Term> values =
          Words.join(point.reduction.types(), new Cells(lowering.code(), words()).load());
      Iterator<Local> next = point.reduction.copy("total", values).iterator();
      sinks.forEach(sink -> totals.put(sink, Value.of(Lists.map(sink.values(), _ -> next.next()))));
    }
    return totals;
  }

  private List<View> words() {
    return Lists.tabulate(point.reduction.words(), i -> packed.orElseThrow().at(literal(i)));
  }
}
