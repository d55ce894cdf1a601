package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Loop interchange, a band of rows at a time. A loop over columns moves outside the loop over rows,
 * so that it can go in lanes with the rows inside it: what the rows share is then loaded or packed
 * once, and no row needs transposing. The rest of a row's work gets loops of its own.
 */
public final class InsideOut {
  /** Enough rows to pay for packing, and few enough to stay in the cache between the loops. */
  private static final int BAND = 128;

  /** A longer row pays for its own call of lane code, unless it shares a product's operand. */
  private static final int SHORT_ROW = 64;

  private final Code.For rows;
  private final Trips trips;
  private final Prologue prologue;
  private final CodeBuilder out = new CodeBuilder();

  /** What is not in the prologue: each loop over columns alone, and the stretches between them. */
  private final List<List<Code>> parts = new ArrayList<>();

  private InsideOut(Code.For rows, Trips trips) {
    this.rows = rows;
    this.trips = trips;
    this.prologue = new Prologue(rows);
    for (Code code : Lists.filter(rows.body(), code -> !prologue.take(code))) {
      if (parts.isEmpty() || moves(code) || moves(parts.getLast().getFirst())) {
        parts.add(new ArrayList<>());
      }
      parts.getLast().add(code);
    }
  }

  /** What could stand for the nest. Each element is computed as before. */
  public static Optional<List<Code>> run(Code.For rows, Trips trips) {
    return Prologue.mayTakeApart(rows)
        ? Optional.of(new InsideOut(rows, trips)).filter(InsideOut::suits).map(InsideOut::bands)
        : Optional.empty();
  }

  private boolean moves(Code code) {
    return code instanceof Code.For columns
        && Prologue.isPlain(columns)
        && Carry.folds(columns).isEmpty()
        && prologue.isRectangular(columns)
        && (trips.of(columns) <= SHORT_ROW
            || Usage.contains(columns.body(), Code.For.class::isInstance));
  }

  /** Whether a loop moves, and no part needs a local of another. */
  private boolean suits() {
    Set<Slot> earlier = new HashSet<>();
    for (List<Code> part : parts) {
      Usage usage = Usage.of(part);
      if (!Collections.disjoint(earlier, usage.read())
          || !Collections.disjoint(earlier, usage.written())) {
        return false;
      }
      earlier.addAll(usage.written());
    }
    return parts.stream().anyMatch(part -> moves(part.getFirst()));
  }

  private List<Code> bands() {
    return out.block(
        () -> {
          Term from = out.let("from", rows.from());
          Term to = out.let("to", rows.to());
          double count = Math.ceil(trips.of(rows) / BAND);
          out.repeat(
              ZERO,
              Terms.divideUp(subtract(to, from), literal(BAND)),
              band -> {
                trips.expect(band, count);
                Term first = out.let("first", add(from, multiply(band, literal(BAND))));
                Term end = out.let("end", Terms.min(add(first, literal(BAND)), to));
                parts.forEach(part -> out.emit(band(part, first, end)));
              });
        });
  }

  private Code band(List<Code> part, Term first, Term end) {
    return part.getFirst() instanceof Code.For columns && moves(columns)
        ? columns.withBody(List.of(overRows(columns.body(), first, end)))
        : overRows(part, first, end);
  }

  private Code overRows(List<Code> body, Term first, Term end) {
    List<Code> before = prologue.before(body);
    var copy = new Renaming(Lists.concat(List.of(rows.index()), Usage.of(before).written()));
    Local row = copy.local(rows.index());
    trips.expect(row, Math.min(trips.of(rows), BAND));
    return new Code.For(row, first, end, true, List.of(), copy.block(Lists.concat(before, body)));
  }
}
