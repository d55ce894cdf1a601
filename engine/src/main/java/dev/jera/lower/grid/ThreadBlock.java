package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.select;

import dev.jera.core.Atom;
import dev.jera.core.Expression;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Walker;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.Sweep;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A thread block that runs one point. All its threads compute the scalars alike, and so take the
 * same branches. They share out each inner {@code Parallel}, between two barriers, and keep arrays
 * in shared memory.
 */
final class ThreadBlock implements Site {
  /** The inner points for each thread that a block's size aims at. */
  private static final long POINTS_PER_THREAD = 4;

  private static final long FEWEST_THREADS = 32;

  private final Grid grid;
  private final CodeBuilder code;
  private final Term threads;

  ThreadBlock(Grid grid, Term threads) {
    this.grid = grid;
    this.code = grid.code;
    this.threads = threads;
  }

  /** Launches a block for each point, with threads to suit the widest inner construct. */
  static void launch(Points points) {
    var grid = new Grid(points);
    Lowering lowering = grid.lowering;
    var widths = new ArrayList<Term>();
    new Walker() {
      @Override
      public void expression(Expression expression) {
        if (expression instanceof Expression.Parallel inner
            && inner.level() == Level.WITHIN_BLOCK) {
          widths.add(product(lowering.terms(inner.sizes())));
        }
        super.expression(expression);
      }
    }.statements(points.parallel().statements());
    Term width = widths.stream().reduce(ONE, Terms::max);
    Term blocks = grid.code.let("blocks", product(points.sizes()));
    Term plenty =
        lessOrEqual(literal(grid.target.saturation() * POINTS_PER_THREAD), multiply(blocks, width));
    Term wanted = select(plenty, divideUp(width, literal(POINTS_PER_THREAD)), width);
    Term most = literal(grid.threads);
    Term threads =
        grid.code.local(
            "threads", Grid.powerOfTwo(wanted, min(most, literal(FEWEST_THREADS)), most));
    grid.launch(
        "segmap_blocks",
        blocks,
        threads,
        new ThreadBlock(grid, threads),
        block -> points.run(grid.position(block, points.sizes()), _ -> List.of()));
  }

  /** Writes a loop in which a block's threads share out the numbers below a count. */
  static void forEach(CodeBuilder code, Term threads, Term count, Consumer<Term> body) {
    Term total = code.let("count", count);
    code.repeat(
        ZERO,
        divideUp(total, threads),
        round -> {
          Term index = code.local("index", add(multiply(round, threads), Term.Query.THREAD));
          code.when(less(index, total), () -> body.accept(index));
        });
  }

  @Override
  public Pointer.Space space() {
    return Pointer.Space.SHARED;
  }

  @Override
  public void once(Lowering lowering, Runnable stores) {
    grid.barrier();
    code.when(equal(Term.Query.THREAD, ZERO), () -> code.emit(lowering.at(THREAD, stores)));
    grid.barrier();
  }

  @Override
  public List<Value> run(Lowering lowering, Points points) {
    points.prepare();
    if (!Point.isScalar(points)) {
      return points.results(inOneThread(points));
    }
    var point = new Point(points, Point.sharedWriters(points));
    var totals = new IdentityHashMap<Sink, List<Value>>();
    grid.barrier();
    if (Point.carries(points)) {
      Iterator<Local> next = point.reduction.copy("total", carry(point)).iterator();
      points
          .sinks(Sink.Reduce.class)
          .forEach(sink -> totals.put(sink, Value.of(Lists.map(sink.values(), _ -> next.next()))));
    } else {
      List<Term> sizes = points.sizes();
      forEach(code, threads, product(sizes), index -> Maps.run(grid, point, 1, sizes, index));
    }
    grid.barrier();
    return points.results(totals);
  }

  /** Writes a reduction or scan, which within a block has one axis. */
  private List<Local> carry(Point point) {
    var team = new Team(grid, threads, threads);
    boolean scans = point.points.parallel().scans();
    var tile = new Tile(1, point.reduction.isCommutative() && !scans ? 1 : (int) POINTS_PER_THREAD);
    Division division = Division.of(code, List.of(), point.length(), threads, tile, ONE);
    var share = new Division.Share(team, List.of(), ZERO, ZERO, TRUE);
    if (!scans) {
      return new Reductions(grid)
          .reduce(point.reduction, division, share, point.reduced, i -> point.at(i, point.whole));
    }
    List<Local> scanned = point.scan.copy("carry", point.scan.neutral());
    List<Local> reduced = point.reduction.copy("total", point.reduction.neutral());
    var scan = new TileScan(grid, point, team, tile, TRUE);
    division.eachTile(code, share, start -> scan.advance(start, point.length(), scanned, reduced));
    return reduced;
  }

  /** Writes a reduction or scan on arrays. */
  private Map<Sink, List<Value>> inOneThread(Points points) {
    Lowering lowering = grid.lowering;
    List<Sink.Reduce> sinks = points.sinks(Sink.Reduce.class);
    List<List<View>> outputs =
        Lists.map(
            sinks,
            (Sink.Reduce sink) ->
                Lists.map(
                    sink.combiner().neutral(),
                    (Atom neutral) -> lowering.allocate("total", List.of(), neutral.type())));
    Map<Sink, BinWriter> writers = Point.sharedWriters(points);
    once(
        lowering,
        () -> {
          var sweep = new Sweep(points, writers);
          sweep.run(List.of(), ZERO, points.sizes().getLast());
          Lists.pairwise(
              sinks,
              outputs,
              (Sink.Reduce sink, List<View> output) ->
                  lowering.write(output, sweep.reduction(sink).current()));
        });
    var totals = new IdentityHashMap<Sink, List<Value>>();
    Lists.pairwise(
        sinks,
        outputs,
        (Sink.Reduce sink, List<View> output) ->
            totals.put(sink, Lists.map(output, lowering::read)));
    return totals;
  }
}
