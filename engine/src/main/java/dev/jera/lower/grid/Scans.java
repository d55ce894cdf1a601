package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import java.util.List;
import java.util.function.Function;

/**
 * Scans on scalars, whole or segmented, with whatever is fused into them.
 *
 * <p>Where segments are many or short, a team runs through each. A long one is cut into parts. If a
 * block may wait for earlier ones, each part is a tile that learns its start by {@link LookBack},
 * in a single pass. Otherwise a first pass finds the parts' totals.
 */
final class Scans {
  /**
   * The words of running values that a thread keeps in the single pass, one value for each turn.
   */
  private static final int TURN_WORDS = 16;

  private static final int MOST_TURNS = 8;
  private static final int NEIGHBOURS = 4;

  private final Grid grid;
  private final CodeBuilder code;
  private final Point point;
  private final Totals totals;
  private final Reductions reductions;
  private final boolean light;

  Scans(Grid grid, Point point, Totals totals) {
    this.grid = grid;
    this.code = grid.code;
    this.point = point;
    this.totals = totals;
    this.reductions = new Reductions(grid);
    this.light = new Accesses(point).isLight();
  }

  void launch() {
    Term threads = literal(grid.threads);
    var tile = new Tile(1, light ? NEIGHBOURS : 1);
    Term segments = code.let("segments", product(point.segments()));
    Term few = less(segments, literal(grid.target.saturation() / grid.threads));
    Term cut =
        code.let("cut", and(few, less(multiply(tile.size(threads), literal(2)), point.length())));
    Term team =
        point.segments().isEmpty()
            ? threads
            : Grid.powerOfTwo(divideUp(point.length(), tile.size(ONE)), ONE, threads);
    boolean singlePass =
        grid.target.forwardProgress()
            && grid.target.warpThreads() > 1
            && !Usage.contains(point.whole, Code.Allocate.class::isInstance);
    code.branch(
        cut,
        singlePass ? this::inOnePass : () -> inTwoPasses(tile),
        () ->
            run(
                Division.of(code, point.segments(), point.length(), team, tile, ONE),
                _ -> point.scan.neutral()));
  }

  /**
   * Launches teams that go through their parts tile by tile, from the starts that they are given.
   */
  private void run(Division division, Function<Division.Share, List<? extends Term>> start) {
    reductions.finish(
        point,
        totals,
        division,
        deliver ->
            division.launch(
                grid,
                "segscan",
                share -> {
                  point.enter(share.segment());
                  List<Local> scanned = point.scan.copy("carry", start.apply(share));
                  List<Local> reduced = point.reduction.copy("total", point.reduction.neutral());
                  var scan =
                      new TileScan(grid, point, share.team(), division.tile(), share.exists());
                  division.eachTile(
                      code, share, first -> scan.advance(first, point.length(), scanned, reduced));
                  deliver.accept(share, reduced);
                }));
  }

  /**
   * There are no more parts than threads, so a block reduces the earlier ones' totals in one go.
   */
  private void inTwoPasses(Tile tile) {
    Monoid scan = point.scan;
    Term threads = literal(grid.threads);
    Division division = Division.of(code, point.segments(), point.length(), threads, tile, threads);
    Cells partial =
        Cells.allocate(
            grid, Pointer.Space.GLOBAL, scan.types(), product(point.segments()), division.parts());
    division.launch(
        grid,
        "segscan_totals",
        share -> {
          point.enter(share.segment());
          List<Local> total =
              reductions.reduce(
                  scan, division, share, point.scanned, i -> point.at(i, point.rehearsal));
          code.when(
              Reductions.leads(share), () -> partial.store(total, share.number(), share.part()));
        });
    run(
        division,
        share -> {
          Term rank = share.team().rank;
          List<Local> earlier = scan.copy("earlier", scan.neutral());
          code.when(
              less(rank, share.part()),
              () -> code.assign(earlier, partial.load(share.number(), rank)));
          share.team().reduce(scan, earlier);
          return earlier;
        });
  }

  private void inOnePass() {
    int turns = Math.clamp(Integer.highestOneBit(TURN_WORDS / point.scan.words()), 1, MOST_TURNS);
    // A thread's turns are not adjacent, so only a commutative reduction can run across them.
    var tile =
        light ? new Tile(point.reduction.isCommutative() ? turns : 1, NEIGHBOURS) : new Tile(1, 1);
    Term threads = literal(grid.threads);
    Term parts = code.local("parts", divideUp(point.length(), tile.size(threads)));
    var division = new Division(point.segments(), point.length(), threads, tile, parts, ONE);
    var lookBack = new LookBack(grid, point.scan, division);
    reductions.finish(
        point,
        totals,
        division,
        deliver ->
            division.launch(
                grid,
                "segscan_chained",
                share -> {
                  point.enter(share.segment());
                  Term start = code.local("start", multiply(share.part(), tile.size(threads)));
                  var scan = new TileScan(grid, point, share.team(), tile, TRUE);
                  tile.wholeOrCut(
                      code,
                      share.team(),
                      start,
                      point.length(),
                      end ->
                          deliver.accept(
                              share, scan.run(start, end, total -> lookBack.carry(share, total))));
                }));
  }
}
