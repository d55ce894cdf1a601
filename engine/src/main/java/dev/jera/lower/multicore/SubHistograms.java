package dev.jera.lower.multicore;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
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

import dev.jera.core.Combiner;
import dev.jera.core.Sink;
import dev.jera.core.Variable;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Gives each chunk of a kernel its own copy of every histogram and accumulator that it combines
 * into, and joins the copies afterwards. The first chunk uses the original. There are only as many
 * chunks as the kernel's work pays for; if that would leave most threads idle, they share the bins
 * instead.
 */
final class SubHistograms {
  /** The work of clearing one element of a copy and joining it to the original. */
  private static final long COPY_WORK = 4;

  /** With floats the number of copies changes the result, so it may not depend on the machine. */
  private static final long MOST_FLOAT_COPIES = 32;

  /**
   * From this many elements on, a spare copy for balance costs more in cache misses than it gains.
   */
  private static final long LARGE_BINS = 1 << 15;

  private final Points points;
  private final Lowering lowering;
  private final CodeBuilder code;
  private final List<Sink.Scatter> sinks;
  private final List<Variable> handles;

  /** The sinks' bins, then the handles'. */
  private final List<BinWriter> originals;

  SubHistograms(Points points) {
    this.points = points;
    this.lowering = points.lowering();
    this.code = lowering.code();
    this.sinks =
        Lists.filter(points.sinks(Sink.Scatter.class), sink -> sink.bins().combiner().isPresent());
    this.handles =
        Lists.filter(
            lowering.handles(points.parallel()),
            handle -> lowering.accumulator(handle).bins().combiner().isPresent());
    this.originals =
        Lists.concat(Lists.map(sinks, this::exclusive), Lists.map(handles, lowering::accumulator));
  }

  boolean arePossible() {
    return !originals.isEmpty() && arrays().stream().allMatch(View::isRowMajor);
  }

  /** Writes the choice between this algorithm and one that shares the bins. */
  void launchOr(Totals totals, Runnable share) {
    Term rowWork = Chunks.rowWork(points);
    Term rows = points.sizes().getFirst();
    Term work = code.let("work", multiply(rowWork, rows));
    Term elements = arrays().stream().map(array -> product(array.shape())).reduce(ZERO, Terms::add);
    Term affordable =
        quotient(work, add(multiply(elements, literal(COPY_WORK)), literal(Chunks.GRAIN)));
    Term perWorker = select(less(elements, literal(LARGE_BINS)), literal(2), ONE);
    Term most = hasFloats() ? literal(MOST_FLOAT_COPIES) : multiply(perWorker, Term.Query.WORKERS);
    Term copies = code.let("copies", powerOfTwoAtMost(max(min(affordable, most), ONE)));
    Term starved = less(multiply(affordable, literal(3)), subtract(Term.Query.WORKERS, literal(2)));
    code.branch(
        and(starved, less(multiply(literal(Chunks.GRAIN), Term.Query.WORKERS), work)),
        share,
        () -> launch(new Chunks(points, rowWork, divideUp(rows, copies)), totals));
  }

  private void launch(Chunks chunks, Totals totals) {
    Term extra = code.let("extra", max(subtract(chunks.count(), ONE), ZERO));
    List<List<View>> copies =
        Lists.map(
            originals,
            original ->
                Lists.map(
                    original.arrays(),
                    array ->
                        lowering.allocate(
                            "bins",
                            array.pointer().element(),
                            Lists.concat(List.of(extra), array.shape()))));
    chunks.launch(
        "seghist",
        totals,
        chunk ->
            sweep(
                chunks,
                chunk,
                Lists.zip(originals, copies, (original, copy) -> own(chunk, original, copy))));
    code.when(
        less(ZERO, extra),
        () ->
            Lists.pairwise(
                originals,
                copies,
                (BinWriter original, List<View> copy) -> join(original, copy, extra)));
  }

  private void sweep(Chunks chunks, Term chunk, List<BinWriter> own) {
    var writers = new IdentityHashMap<Sink, BinWriter>();
    points.sinks(Sink.Scatter.class).forEach(sink -> writers.put(sink, exclusive(sink)));
    Lists.pairwise(sinks, own.subList(0, sinks.size()), writers::put);
    Lists.pairwise(handles, Lists.drop(own, sinks.size()), lowering::redirect);
    chunks.sweep(chunk, writers);
    Lists.pairwise(handles, Lists.drop(originals, sinks.size()), lowering::redirect);
  }

  /** The chunk's own bins, cleared if they are a copy. */
  private BinWriter own(Term chunk, BinWriter original, List<View> copies) {
    List<Value> neutral = lowering.values(combiner(original).neutral());
    var arrays = new ArrayList<View>();
    for (int i = 0; i < copies.size(); i++) {
      View array = original.arrays().get(i);
      View copy = copies.get(i).at(subtract(chunk, ONE));
      Value blank = neutral.get(i);
      Pointer pointer = code.alias(array.pointer());
      Local offset = code.local("offset", array.offset());
      code.when(
          less(ZERO, chunk),
          () -> {
            lowering.fill(copy, blank);
            code.emit(new Code.Alias(pointer, copy.pointer()));
            code.assign(offset, copy.offset());
          });
      arrays.add(View.rowMajor(pointer, offset, array.shape()));
    }
    return BinWriter.exclusive(lowering, original.bins(), arrays);
  }

  private void join(BinWriter original, List<View> copies, Term extra) {
    int rank = original.bins().rank();
    List<Term> shape = original.arrays().getFirst().shape();
    Term bins = product(shape.subList(0, rank));
    MulticoreHost.launch(
        points,
        "seghist_join",
        List.of(bins),
        multiply(multiply(extra, literal(COPY_WORK)), product(Lists.drop(shape, rank))),
        (starts, ends) ->
            code.repeat(
                ZERO,
                extra,
                copy ->
                    code.forEach(
                        starts.getFirst(),
                        ends.getFirst(),
                        bin ->
                            original.combine(
                                combiner(original),
                                Lists.map(original.arrays(), array -> bin(array, rank, bin)),
                                Lists.map(
                                    copies,
                                    array -> lowering.read(bin(array.at(copy), rank, bin)))))));
  }

  /** A bin of a row-major array, by its position among all the bins. */
  private static View bin(View array, int rank, Term position) {
    List<Term> row = Lists.drop(array.shape(), rank);
    return View.rowMajor(
        array.pointer(), add(array.offset(), multiply(position, product(row))), row);
  }

  private BinWriter exclusive(Sink.Scatter sink) {
    return BinWriter.exclusive(lowering, sink.bins(), points.outputs(sink));
  }

  private List<View> arrays() {
    return Lists.flatMap(originals, BinWriter::arrays);
  }

  private boolean hasFloats() {
    return arrays().stream().anyMatch(array -> array.pointer().element().isFloat())
        || Totals.reductions(points).stream()
            .flatMap(sink -> sink.values().stream())
            .anyMatch(value -> value.primitive().isFloat());
  }

  private static Combiner combiner(BinWriter writer) {
    return writer.bins().combiner().orElseThrow();
  }

  private static Term powerOfTwoAtMost(Term number) {
    Term zeros = convert(Primitive.I64, apply(Operator.LEADING_ZEROS, number));
    return apply(Operator.SHIFT_LEFT, ONE, subtract(literal(Long.SIZE - 1), zeros));
  }
}
