package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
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

import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import java.util.List;
import java.util.function.Consumer;

/**
 * How the segments of a reduction or scan are shared out: each into parts, and each part to a team
 * that covers it tile by tile. One thread to a segment, a warp to a segment and the whole grid to a
 * single one are all cases of this. The host has computed the terms.
 *
 * @param rounds the tiles in a part
 */
record Division(List<Term> segments, Term length, Term team, Tile tile, Term parts, Term rounds) {
  /**
   * One team's work.
   *
   * @param number the segment's row-major index
   * @param exists false for the teams that only fill up the last block
   */
  record Share(Team team, List<Term> segment, Term number, Term part, Term exists) {}

  /** Divides each segment into at most so many parts, and at least one. */
  static Division of(
      CodeBuilder code, List<Term> segments, Term length, Term team, Tile tile, Term most) {
    Term size = code.let("team", team);
    Term tiles = code.local("tiles", max(ONE, divideUp(length, tile.size(size))));
    Term rounds = code.let("rounds", divideUp(tiles, max(most, ONE)));
    return new Division(
        segments,
        length,
        size,
        tile,
        most.equals(ONE) ? ONE : code.let("parts", divideUp(tiles, rounds)),
        rounds);
  }

  void launch(Grid grid, String kind, Consumer<Share> body) {
    CodeBuilder code = grid.code;
    Term count = code.let("segments", product(segments));
    Term teams = code.let("teams", multiply(count, parts));
    Term perBlock = code.let("perBlock", quotient(literal(grid.threads), team));
    grid.launch(
        kind,
        divideUp(teams, perBlock),
        block -> {
          Term position =
              code.local("team", add(multiply(block, perBlock), quotient(Term.Query.THREAD, team)));
          Term exists = perBlock.equals(ONE) ? TRUE : code.local("exists", less(position, teams));
          Term clamped = code.local("team", min(position, subtract(teams, ONE)));
          // Neighbouring teams take neighbouring segments, which is what coalesces down columns.
          Term number = code.let("segment", remainder(clamped, count));
          Term part = parts.equals(ONE) ? ZERO : code.let("part", quotient(clamped, count));
          body.accept(
              new Share(
                  new Team(grid, team, literal(grid.threads)),
                  grid.position(number, segments),
                  number,
                  part,
                  exists));
        });
  }

  /** Writes a loop over the starts of a share's tiles. */
  void eachTile(CodeBuilder code, Share share, Consumer<Term> body) {
    code.repeat(
        ZERO,
        rounds,
        round ->
            body.accept(
                code.local(
                    "start",
                    multiply(add(multiply(share.part(), rounds), round), tile.size(team)))));
  }
}
