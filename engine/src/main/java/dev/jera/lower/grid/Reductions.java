package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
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
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.select;

import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Reductions on scalars, whole or segmented. Teams reduce parts of segments; where a segment has
 * several, a second kernel reduces their totals.
 */
final class Reductions {
  /** The threads to launch, as a multiple of those that keep the device busy, if there is work. */
  private static final long OVERSUBSCRIPTION = 16;

  /** The neighbours that a thread takes between two reductions of its team, where order matters. */
  private static final int ORDERED_NEIGHBOURS = 16;

  private static final int TURNS = 4;

  private final Grid grid;
  private final CodeBuilder code;

  Reductions(Grid grid) {
    this.grid = grid;
    this.code = grid.code;
  }

  void launch(Point point, Totals totals) {
    Division division = divide(point);
    finish(
        point,
        totals,
        division,
        deliver ->
            division.launch(
                grid,
                "segred",
                share -> {
                  point.enter(share.segment());
                  deliver.accept(
                      share,
                      reduce(
                          point.reduction,
                          division,
                          share,
                          point.reduced,
                          i -> point.at(i, point.whole)));
                }));
  }

  private Division divide(Point point) {
    var accesses = new Accesses(point);
    Local last = point.indices.getLast();
    Term threads = literal(grid.threads);
    Term segments = code.let("segments", max(ONE, product(point.segments())));
    int neighbours = accesses.isLight() ? accesses.neighbours(last) : 1;
    Tile tile =
        !accesses.isLight()
            ? new Tile(1, 1)
            : point.reduction.isCommutative()
                ? new Tile(TURNS, neighbours)
                : new Tile(1, ORDERED_NEIGHBOURS);
    Term team = threads;
    if (!point.segments().isEmpty()) {
      Local across = point.indices.get(point.indices.size() - 2);
      boolean alongRows = accesses.loadsAlong(last, across) > accesses.loadsAlong(across, last);
      Term plenty = lessOrEqual(literal(alongRows ? grid.target.saturation() / 32 : 16), segments);
      Term widest = select(plenty, literal(alongRows ? Math.min(32, grid.threads) : 1), threads);
      team = Grid.powerOfTwo(divideUp(point.length(), tile.size(ONE)), ONE, widest);
    }
    Term size = code.let("team", team);
    Term busy = multiply(segments, size);
    Term most =
        select(
            less(busy, literal(grid.target.saturation())),
            quotient(literal(OVERSUBSCRIPTION * grid.target.saturation()), busy),
            ONE);
    // A part of a segment is worth its total's trip through memory only if it is long.
    Term worthwhile = accesses.isLight() ? divideUp(point.length(), literal(64)) : point.length();
    return Division.of(code, point.segments(), point.length(), size, tile, min(most, worthwhile));
  }

  /**
   * Writes a team's reduction of its share, and gives the total.
   *
   * @param step combines the value at an index into the running one
   */
  List<Local> reduce(
      Monoid monoid,
      Division division,
      Division.Share share,
      List<Local> running,
      Consumer<Term> step) {
    Consumer<Term> sweep =
        start ->
            code.when(
                share.exists(),
                () -> division.tile().sweep(code, share.team(), start, division.length(), step));
    if (monoid.isCommutative()) {
      code.assign(running, monoid.neutral());
      division.eachTile(code, share, sweep);
      share.team().reduce(monoid, running);
      return running;
    }
    List<Local> total = monoid.copy("total", monoid.neutral());
    division.eachTile(
        code,
        share,
        start -> {
          code.assign(running, monoid.neutral());
          sweep.accept(start);
          share.team().reduce(monoid, running);
          monoid.combine(total, total, running);
        });
    return total;
  }

  /**
   * Writes a launch, which is given a way to deliver each share's total, and what must follow it.
   */
  void finish(
      Point point,
      Totals totals,
      Division division,
      Consumer<BiConsumer<Division.Share, List<Local>>> launch) {
    Monoid monoid = point.reduction;
    if (monoid.isEmpty()) {
      launch.accept((_, _) -> {});
      return;
    }
    Term parts = division.parts();
    Term several = code.let("several", less(ONE, parts));
    Term rows = code.let("rows", select(several, product(division.segments()), ZERO));
    Cells partial = Cells.allocate(grid, Pointer.Space.GLOBAL, monoid.types(), rows, parts);
    launch.accept(
        (share, total) ->
            code.when(
                leads(share),
                () ->
                    code.branch(
                        several,
                        () -> partial.store(total, share.number(), share.part()),
                        () -> totals.store(share.segment(), total))));
    code.when(
        several,
        () -> {
          Term threads = literal(grid.threads);
          Term team =
              division.segments().isEmpty() ? threads : Grid.powerOfTwo(parts, ONE, threads);
          Tile tile = monoid.isCommutative() ? new Tile(TURNS, 1) : new Tile(1, TURNS);
          Division second = Division.of(code, division.segments(), parts, team, tile, ONE);
          second.launch(
              grid,
              "segred_totals",
              share -> {
                List<Local> running = monoid.locals("running");
                List<Local> total =
                    reduce(
                        monoid,
                        second,
                        share,
                        running,
                        i -> monoid.combine(running, running, partial.load(share.number(), i)));
                code.when(leads(share), () -> totals.store(share.segment(), total));
              });
        });
  }

  /** Whether the thread is the one that stores its team's total. */
  static Term leads(Division.Share share) {
    return and(share.exists(), equal(share.team().rank, ZERO));
  }
}
