package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;

import dev.jera.core.Atom;
import dev.jera.core.Sink;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Points;
import dev.jera.lower.Retries;
import dev.jera.lower.View;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A histogram of small tuples, copied so that each bin lies in one place. A bin can then be read or
 * swapped at once, where its separate arrays would need a lock.
 */
final class PackedBins implements BinWriter.Packed {
  private final Grid grid;
  private final List<Term> shape;
  private final List<Primitive> types;
  private final Cells arrays;

  /** How many {@code u64}s a bin takes. */
  private final int width;

  private final View packed;

  private PackedBins(Grid grid, BinWriter writer) {
    this.grid = grid;
    this.shape = writer.arrays().getFirst().shape();
    this.types = Lists.map(writer.arrays(), array -> array.pointer().element());
    this.arrays = new Cells(grid.code, writer.arrays());
    this.width = width(writer);
    List<Term> cells = Lists.concat(shape, List.of(literal(width)));
    this.packed = grid.allocate(Pointer.Space.GLOBAL, Primitive.U64, cells.toArray(Term[]::new));
  }

  /** Launches on packed bins where there are points enough to pay for the copies. */
  static void launch(
      Points points, Map<Sink, BinWriter> writers, Consumer<Map<Sink, BinWriter>> launch) {
    var grid = new Grid(points);
    List<Sink.Scatter> sinks =
        Lists.filter(
            points.sinks(Sink.Scatter.class),
            sink -> fits(grid, sink, Objects.requireNonNull(writers.get(sink))));
    Term pays = sinks.isEmpty() ? FALSE : TRUE;
    for (Sink.Scatter sink : sinks) {
      Term bins = product(grid.lowering.terms(sink.bins().shape()));
      pays = and(pays, lessOrEqual(bins, multiply(product(points.sizes()), literal(2))));
    }
    grid.code.branch(
        pays,
        () -> {
          var replaced = new IdentityHashMap<>(writers);
          List<PackedBins> all =
              Lists.map(
                  sinks, sink -> new PackedBins(grid, Objects.requireNonNull(writers.get(sink))));
          Lists.<Sink, PackedBins>pairwise(
              sinks,
              all,
              (sink, bins) -> replaced.computeIfPresent(sink, (_, writer) -> writer.through(bins)));
          all.forEach(PackedBins::pack);
          launch.accept(replaced);
          all.forEach(PackedBins::unpack);
        },
        () -> launch.accept(writers));
  }

  private static boolean fits(Grid grid, Sink.Scatter sink, BinWriter writer) {
    return writer.needsLocks()
        && sink.values().stream().allMatch((Atom value) -> value.type().rank() == 0)
        && width(writer) * Long.BYTES <= grid.target.swapBytes();
  }

  private static int width(BinWriter writer) {
    return Math.ceilDiv(
        writer.arrays().stream().mapToInt(array -> Words.count(array.pointer().element())).sum(),
        2);
  }

  @Override
  public void update(List<Term> indices, UnaryOperator<List<Term>> change) {
    View bin = packed.at(indices);
    new Retries(grid.code)
        .swapIn(width == 1 ? bin.at(ZERO) : bin, old -> join(change.apply(split(old))));
  }

  private void pack() {
    eachBin(place -> words(place).store(join(arrays.load(place))));
  }

  private void unpack() {
    eachBin(place -> arrays.store(split(words(place).load()), place));
  }

  private void eachBin(Consumer<Term[]> body) {
    grid.forEach(
        "seghist_copy",
        product(shape),
        bin -> body.accept(grid.position(bin, shape).toArray(Term[]::new)));
  }

  private Cells words(Term[] place) {
    return new Cells(
        grid.code, Lists.tabulate(width, i -> packed.at(List.of(place)).at(literal(i))));
  }

  private List<Term> join(List<? extends Term> values) {
    List<Term> halves = Lists.concat(Words.split(values), List.of(literal(Primitive.U32, 0)));
    return Words.join(Collections.nCopies(width, Primitive.U64), halves);
  }

  private List<Term> split(List<? extends Term> words) {
    return Words.join(types, Words.split(words));
  }
}
