package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.remainder;
import static dev.jera.imp.Terms.subtract;

import dev.jera.core.Atom;
import dev.jera.core.Combiner;
import dev.jera.core.Sink;
import dev.jera.core.Variable;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Histograms and accumulators with few bins. Each block fills copies of the bins in shared memory,
 * a copy for each few threads, and at the end adds them to the real ones.
 */
final class SubHistograms {
  /** One for each bank of shared memory. */
  private static final long MOST_COPIES = 32;

  /** A block takes at least this many points for each element that it must add at the end. */
  private static final long POINTS_PER_ELEMENT = 8;

  private static final long OVERSUBSCRIPTION = 3;
  private static final int TURNS = 4;

  private final Grid grid;
  private final CodeBuilder code;
  private final Points points;
  private final Lowering lowering;
  private final Map<Sink, BinWriter> writers;
  private final List<Variable> handles;

  /** The writers that combine. */
  private final List<BinWriter> real;

  SubHistograms(Grid grid, Points points, Map<Sink, BinWriter> writers) {
    this.grid = grid;
    this.code = grid.code;
    this.points = points;
    this.lowering = grid.lowering;
    this.writers = writers;
    this.handles = lowering.handles(points.parallel());
    List<BinWriter> all =
        Lists.concat(
            Lists.map(
                points.sinks(Sink.Scatter.class),
                (Sink sink) -> Objects.requireNonNull(writers.get(sink))),
            Lists.map(handles, lowering::accumulator));
    this.real = Lists.filter(all, writer -> writer.bins().combiner().isPresent());
  }

  /** Writes the test whether sub-histograms pay, their kernel, and the other way. */
  void launchOr(Runnable otherwise) {
    Term bytes = ZERO;
    Term elements = ZERO;
    for (View array : Lists.flatMap(real, BinWriter::arrays)) {
      elements = add(elements, product(array.shape()));
      bytes =
          add(bytes, multiply(product(array.shape()), literal(array.pointer().element().bytes())));
    }
    if (real.isEmpty()) {
      otherwise.run();
      return;
    }
    Term copies =
        code.local(
            "copies", quotient(literal(grid.target.sharedBytes() * 3L / 4), max(bytes, ONE)));
    Term perBlock = multiply(max(elements, literal(grid.threads)), literal(POINTS_PER_ELEMENT));
    Term blocks =
        code.local("blocks", quotient(multiply(product(points.sizes()), widestRow()), perBlock));
    long busy = OVERSUBSCRIPTION * grid.target.saturation() / grid.threads;
    code.branch(
        and(less(ZERO, copies), less(ZERO, blocks)),
        () ->
            launch(
                code.local(
                    "copies",
                    Grid.powerOfTwo(
                        add(quotient(copies, literal(2)), ONE), ONE, literal(MOST_COPIES))),
                code.local(
                    "blocks",
                    min(
                        min(blocks, literal(busy)),
                        divideUp(product(points.sizes()), literal(grid.threads))))),
        otherwise);
  }

  /** The elements that one point adds to. */
  private Term widestRow() {
    return real.stream()
        .flatMap(writer -> combiner(writer).neutral().stream())
        .map(neutral -> product(lowering.terms(neutral.type().shape())))
        .reduce(ONE, Terms::max);
  }

  private void launch(Term copies, Term blocks) {
    Term threads = literal(grid.threads);
    grid.launch(
        "seghist",
        blocks,
        threads,
        new ThreadBlock(grid, threads),
        block -> {
          var copied = new IdentityHashMap<BinWriter, List<View>>();
          var local = new IdentityHashMap<BinWriter, BinWriter>();
          for (BinWriter writer : real) {
            List<View> arrays =
                Lists.zip(
                    writer.arrays(),
                    combiner(writer).neutral(),
                    (View array, Atom neutral) -> copies(array, neutral, copies));
            copied.put(writer, arrays);
            Term own = remainder(Term.Query.THREAD, copies);
            local.put(
                writer,
                BinWriter.shared(
                    lowering, writer.bins(), Lists.map(arrays, (View array) -> array.at(own))));
          }
          fill(point(writer -> local.getOrDefault(writer, writer)), block, blocks);
          grid.barrier();
          real.forEach(
              writer ->
                  code.emit(
                      lowering.at(
                          Site.THREAD,
                          () ->
                              flush(writer, Objects.requireNonNull(copied.get(writer)), copies))));
        });
  }

  /** The copies of an array, all neutral. They interleave, so that each has banks of its own. */
  private View copies(View array, Atom neutral, Term copies) {
    int rank = array.rank() + 1;
    View interleaved =
        lowering
            .allocate(
                "bins", array.pointer().element(), Lists.concat(array.shape(), List.of(copies)))
            .transpose(Lists.tabulate(rank, d -> (d + rank - 1) % rank));
    lowering.fill(interleaved, lowering.value(neutral));
    return interleaved;
  }

  private Point point(UnaryOperator<BinWriter> replace) {
    var replaced = new IdentityHashMap<>(writers);
    replaced.replaceAll((_, writer) -> replace.apply(writer));
    List<BinWriter> open = Lists.map(handles, lowering::accumulator);
    Lists.<Variable, BinWriter>pairwise(handles, Lists.map(open, replace), lowering::redirect);
    var point = new Point(points, replaced);
    Lists.<Variable, BinWriter>pairwise(handles, open, lowering::redirect);
    return point;
  }

  private void fill(Point point, Term block, Term blocks) {
    var accesses = new Accesses(point);
    boolean streams = accesses.isLight() && point.segments().isEmpty();
    Tile tile =
        streams ? new Tile(TURNS, accesses.neighbours(point.indices.getLast())) : new Tile(1, 1);
    Term threads = literal(grid.threads);
    var team = new Team(grid, threads, threads);
    Term count = code.let("count", product(points.sizes()));
    code.repeat(
        ZERO,
        divideUp(count, multiply(blocks, tile.size(threads))),
        round -> {
          Term start =
              code.local(
                  "start", multiply(add(multiply(round, blocks), block), tile.size(threads)));
          tile.sweep(
              code, team, start, count, index -> Maps.run(grid, point, 1, points.sizes(), index));
        });
  }

  private void flush(BinWriter writer, List<View> arrays, Term copies) {
    List<Code.Access> atomics = writer.atomics().orElse(List.of());
    for (int i = 0; i < atomics.size(); i++) {
      flush(atomics.get(i), writer.arrays().get(i), arrays.get(i), copies);
    }
    if (atomics.isEmpty()) {
      flushBins(writer, arrays, copies);
    }
  }

  /** Neighbouring threads take neighbouring elements, so that their atomics coalesce. */
  private void flush(Code.Access access, View array, View copied, Term copies) {
    ThreadBlock.forEach(
        code,
        literal(grid.threads),
        product(array.shape()),
        element -> {
          List<Term> place = grid.position(element, array.shape());
          // Each starts at another copy, and so in another bank.
          UnaryOperator<Term> copy =
              number ->
                  copied
                      .at(apply(Operator.AND, add(number, element), subtract(copies, ONE)))
                      .at(place)
                      .load();
          Local total = code.local("total", copy.apply(ZERO));
          code.repeat(
              ONE,
              copies,
              number ->
                  code.assign(
                      total, apply(Operator.valueOf(access.name()), total, copy.apply(number))));
          code.atomic(access, array.pointer(), array.at(place).offset(), total);
        });
  }

  private void flushBins(BinWriter writer, List<View> arrays, Term copies) {
    List<Term> shape = lowering.terms(writer.bins().shape());
    ThreadBlock.forEach(
        code,
        literal(grid.threads),
        product(shape),
        bin -> {
          List<Term> place = grid.position(bin, shape);
          Function<Term, List<View>> copy =
              number -> Lists.map(arrays, (View array) -> array.at(number).at(place));
          List<View> total = copy.apply(ZERO);
          code.repeat(
              ONE,
              copies,
              number ->
                  writer.combine(
                      combiner(writer), total, Lists.map(copy.apply(number), lowering::read)));
          writer.write(place, Lists.map(total, lowering::read));
        });
  }

  private static Combiner combiner(BinWriter writer) {
    return writer.bins().combiner().orElseThrow();
  }
}
