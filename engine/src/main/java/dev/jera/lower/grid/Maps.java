package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.remainder;
import static dev.jera.imp.Terms.select;

import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.View;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Kernels in which points do not depend on one another: maps, scatters and histograms. */
final class Maps {
  /** The most work in a point with loops for which neighbouring points may still share loads. */
  private static final long SHAREABLE_WORK = 1200;

  /** About the part of the last-level cache that bins can keep, for each thread that saturates. */
  private static final long CACHE_BYTES_PER_THREAD = 384;

  private static final long MOST_PASSES = 6;
  private static final int FEW_THREADS = 32;
  private static final int PATCH_WIDTH = 8;

  private final Points points;
  private final Lowering lowering;
  private final Grid grid;
  private final CodeBuilder code;

  Maps(Points points) {
    this.points = points;
    this.lowering = points.lowering();
    this.grid = new Grid(points);
    this.code = grid.code;
  }

  void launch() {
    points.sinks(Sink.Collect.class).forEach(this::layOut);
    points.prepare();
    Map<Sink, BinWriter> writers = Point.sharedWriters(points);
    new SubHistograms(grid, points, writers)
        .launchOr(() -> PackedBins.launch(points, writers, this::launch));
  }

  private void launch(Map<Sink, BinWriter> writers) {
    var point = new Point(points, writers);
    WalkedRows.launchOr(
        point, () -> launch(new Point(points, writers), 1), () -> inPasses(point, writers));
  }

  /**
   * Gives an array of rows the thread index innermost, so that writing the rows coalesces, unless
   * they are short.
   */
  private void layOut(Sink.Collect sink) {
    List<Term> row = lowering.terms(sink.row().shape());
    if (row.isEmpty() || Points.hasShortRows(row)) {
      return;
    }
    int rank = row.size() + points.sizes().size();
    View transposed =
        lowering.allocate("rows", sink.row().primitive(), Lists.concat(row, points.sizes()));
    points.collectInto(
        sink, transposed.transpose(Lists.tabulate(rank, d -> (d + row.size()) % rank)));
  }

  /**
   * Fills a histogram that is a few times too large for the cache one window at a time. Reading the
   * input again costs less than missing on every update.
   */
  private void inPasses(Point point, Map<Sink, BinWriter> writers) {
    List<Sink> sinks = points.parallel().sinks();
    if (sinks.size() != 1
        || !(sinks.getFirst() instanceof Sink.Scatter sink
            && sink.bins().combiner().isPresent()
            && sink.indices().size() == 1)
        || !lowering.handles(points.parallel()).isEmpty()
        || !new Accesses(point).isLight()) {
      launch(point);
      return;
    }
    BinWriter writer = Objects.requireNonNull(writers.get(sink));
    Term bins = writer.arrays().getFirst().shape().getFirst();
    long bytes = sink.values().stream().mapToLong(value -> value.primitive().bytes()).sum();
    long window = grid.target.saturation() * CACHE_BYTES_PER_THREAD / bytes;
    Term needed = code.local("passes", divideUp(bins, literal(window)));
    Term dense = lessOrEqual(bins, multiply(product(points.sizes()), literal(2)));
    Term passes =
        code.local(
            "passes",
            select(and(dense, lessOrEqual(needed, literal(MOST_PASSES))), max(needed, ONE), ONE));
    code.repeat(
        ZERO,
        passes,
        pass -> {
          Term width = divideUp(bins, passes);
          Term from = code.local("from", multiply(pass, width));
          BinWriter part = writer.within(from, code.local("to", add(from, width)));
          launch(new Point(points, Map.of(sink, part)));
        });
  }

  private void launch(Point point) {
    var accesses = new Accesses(point);
    boolean scatters =
        points.sinks(Sink.Scatter.class).stream()
            .anyMatch(sink -> sink.bins().combiner().isEmpty());
    int neighbours = scatters ? 1 : accesses.neighbours(point.indices.getLast());
    Term pays = FALSE;
    if (neighbours > 1) {
      Term width = literal(neighbours);
      Term suits =
          accesses.hasLoops()
              ? and(
                  lessOrEqual(points.work(), literal(SHAREABLE_WORK)),
                  lessOrEqual(multiply(width, width), point.length()))
              : point.segments().isEmpty() ? TRUE : equal(remainder(point.length(), width), ZERO);
      pays =
          and(
              suits,
              lessOrEqual(literal(grid.target.saturation() * neighbours), product(points.sizes())));
    }
    code.branch(pays, () -> launch(point, neighbours), () -> launch(point, 1));
  }

  private void launch(Point point, int neighbours) {
    List<Term> shape = groups(point, neighbours);
    var accesses = new Accesses(point);
    // Small blocks spread a few threads that each have much to do over the whole device.
    Term few =
        neighbours == 1 && !accesses.isLight()
            ? less(product(shape), literal(2 * grid.target.saturation()))
            : FALSE;
    Term threads =
        code.let(
            "threads",
            select(few, literal(Math.min(FEW_THREADS, grid.threads)), literal(grid.threads)));
    String kind = points.parallel().level() == Level.BOUNDED_THREADS ? "segmap_bounded" : "segmap";
    if (suitsPatches(point, accesses)) {
      inPatches(kind, point, neighbours, shape, threads);
    } else {
      grid.forEach(
          kind, product(shape), threads, index -> run(grid, point, neighbours, shape, index));
    }
  }

  /**
   * Whether a light point's reads mostly lie side by side along the axis before the last, or a
   * point loops for a time that is likely to be about the same as its neighbours' along both.
   */
  private static boolean suitsPatches(Point point, Accesses accesses) {
    List<Local> axes = point.indices.reversed();
    if (axes.size() < 2) {
      return false;
    }
    return accesses.isLight()
        ? accesses.loadsAlong(axes.get(1), axes.getFirst())
            > accesses.loadsAlong(axes.getFirst(), axes.get(1))
        : Usage.contains(point.whole, Code.While.class::isInstance)
            && accesses.loadsAlong(axes.getFirst(), axes.getFirst()) == 0;
  }

  /** Gives a warp a few groups of each of several rows. Its writes still fill whole sectors. */
  private void inPatches(String kind, Point point, int neighbours, List<Term> shape, Term threads) {
    int rank = shape.size();
    Term groups = shape.getLast();
    Term width = code.let("width", max(min(groups, literal(PATCH_WIDTH)), ONE));
    List<Term> patches =
        Lists.concat(
            shape.subList(0, rank - 2),
            List.of(code.let("patches", divideUp(groups, width)), shape.get(rank - 2), width));
    grid.forEach(
        kind,
        product(patches),
        threads,
        index -> {
          List<Term> at = grid.position(index, patches);
          Term group = code.let("group", add(multiply(at.get(rank - 2), width), at.getLast()));
          List<Term> position =
              Lists.concat(at.subList(0, rank - 2), List.of(at.get(rank - 1), group));
          code.when(less(group, groups), () -> run(grid, point, neighbours, position));
        });
  }

  /** The shape of the index space where so many neighbours along the last axis count as one. */
  private List<Term> groups(Point point, int neighbours) {
    return Lists.concat(
        point.segments(),
        List.of(code.let("groups", divideUp(point.length(), literal(neighbours)))));
  }

  /** Writes one thread's run of the group that has a row-major index. */
  static void run(Grid grid, Point point, int neighbours, List<Term> groups, Term index) {
    run(grid, point, neighbours, grid.position(index, groups));
  }

  private static void run(Grid grid, Point point, int neighbours, List<Term> position) {
    point.enter(position.subList(0, position.size() - 1));
    new Tile(1, neighbours)
        .turn(
            grid.code,
            multiply(position.getLast(), literal(neighbours)),
            neighbours == 1 ? Optional.empty() : Optional.of(point.length()),
            i -> point.at(i, point.whole));
  }
}
