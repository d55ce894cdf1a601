package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.literal;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/**
 * A team's scan of one tile. Each thread rehearses its points to find their totals, the team scans
 * those, and each thread then runs its points from the right starting values. So whatever follows
 * the scan in a point, such as a filter's scatter, happens in the same pass.
 *
 * @param exists whether the team has any points
 */
record TileScan(Grid grid, Point point, Team team, Tile tile, Term exists) {
  /**
   * Writes the scan, and gives the team's total of the point's reductions.
   *
   * @param carry is given the tile's total, and gives that of all earlier tiles
   */
  List<Local> run(Term start, Optional<Term> end, UnaryOperator<List<Local>> carry) {
    CodeBuilder code = grid.code;
    Monoid scan = point.scan;
    Term turns = literal(tile.turns());
    BiConsumer<Term, List<Code>> take =
        (turn, work) ->
            code.when(
                exists,
                () -> tile.turn(code, tile.first(team, start, turn), end, i -> point.at(i, work)));
    Cells withinRow = Cells.allocate(grid, Pointer.Space.PRIVATE, scan.types(), turns);
    code.repeat(
        ZERO,
        turns,
        turn -> {
          code.assign(point.scanned, scan.neutral());
          take.accept(turn, point.rehearsal);
          withinRow.store(point.scanned, turn);
        });
    List<Local> total = scan.copy("total", scan.neutral());
    code.repeat(
        ZERO,
        turns,
        turn -> {
          List<Local> value = withinRow.load(turn);
          List<Local> before = team.scanRow(scan, value);
          scan.combine(before, total, before);
          withinRow.store(before, turn);
          scan.combine(total, total, value);
        });
    List<Local> before = team.scanRows(scan, total);
    scan.combine(before, carry.apply(total), before);
    code.assign(point.reduced, point.reduction.neutral());
    code.repeat(
        ZERO,
        turns,
        turn -> {
          scan.combine(point.scanned, before, withinRow.load(turn));
          take.accept(turn, point.whole);
        });
    team.reduce(point.reduction, point.reduced);
    return point.reduced;
  }

  /** Writes the scan of a tile that follows those which the two running values sum up. */
  void advance(Term start, Term end, List<Local> scanned, List<Local> reduced) {
    List<Local> total =
        run(
            start,
            Optional.of(end),
            own -> {
              List<Local> earlier = point.scan.copy("earlier", scanned);
              point.scan.combine(scanned, scanned, own);
              return earlier;
            });
    point.reduction.combine(reduced, reduced, total);
  }
}
