package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How a team covers a stretch of the last axis. Each row of the team takes a piece, in which its
 * lanes take turns: a few neighbouring points each, several times over. So each turn coalesces into
 * wide accesses, and all turns' loads are in flight at once.
 */
record Tile(int turns, int neighbours) {
  /** The points in the tile of a team of the given size. */
  Term size(Term team) {
    return multiply(team, literal((long) turns * neighbours));
  }

  /** The first point of a thread's turn. */
  Term first(Team team, Term start, Term turn) {
    Term piece = add(multiply(team.row, literal(turns)), turn);
    return add(start, multiply(add(multiply(piece, team.lanes), team.lane), literal(neighbours)));
  }

  /** Writes a thread's points of one turn that come before the end, if there is one. */
  void turn(CodeBuilder code, Term first, Optional<Term> end, Consumer<Term> body) {
    Term from = code.local("from", first);
    Term to = code.local("to", add(from, literal(neighbours)));
    code.branch(
        end.map(limit -> lessOrEqual(to, limit)).orElse(TRUE),
        () -> code.repeat(ZERO, literal(neighbours), i -> body.accept(add(from, i))),
        () -> {
          if (neighbours > 1) {
            code.repeat(from, end.orElseThrow(), body::accept);
          }
        });
  }

  /** Writes the body for a whole tile, which needs no end, and for one that the end cuts short. */
  void wholeOrCut(
      CodeBuilder code, Team team, Term start, Term end, Consumer<Optional<Term>> body) {
    code.branch(
        turns == 1 ? FALSE : lessOrEqual(add(start, size(team.size)), end),
        () -> body.accept(Optional.empty()),
        () -> body.accept(Optional.of(end)));
  }

  /** Writes all of a thread's points of one tile. */
  void sweep(CodeBuilder code, Team team, Term start, Term end, Consumer<Term> body) {
    wholeOrCut(
        code,
        team,
        start,
        end,
        limit ->
            code.repeat(
                ZERO, literal(turns), turn -> turn(code, first(team, start, turn), limit, body)));
  }
}
