package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.not;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;

/**
 * How a block of a single-pass scan learns the total of the tiles before its own.
 *
 * <p>Each block publishes its own total at once, and the total up to its end when it knows that.
 * Its first warp reads back through the earlier tiles, a warp's worth at a time, until it meets one
 * of the second kind. Every 32 bits of a value travel in one word with their state, which only
 * rises, so a reader that finds all words in the same state needs no fence.
 */
final class LookBack {
  private static final long OWN = 1;
  private static final long INCLUSIVE = 2;
  private static final Term STATE_SHIFT = literal(Integer.SIZE);

  private final Grid grid;
  private final CodeBuilder code;
  private final Monoid scan;

  /** By segment, tile and word. */
  private final View status;

  /** Writes the host's preparation. */
  LookBack(Grid grid, Monoid scan, Division division) {
    this.grid = grid;
    this.code = grid.code;
    this.scan = scan;
    List<Term> shape =
        List.of(product(division.segments()), division.parts(), literal(scan.words()));
    status =
        grid.lowering
            .filled("status", code.local("words", product(shape)), ZERO)
            .reshape(shape)
            .orElseThrow();
  }

  /** Gives every thread the total before the block's tile, given that tile's own. */
  List<Local> carry(Division.Share share, List<Local> own) {
    Team team = share.team();
    View tiles = status.at(share.number());
    Cells found = Cells.allocate(grid, Pointer.Space.SHARED, scan.types(), ONE);
    code.when(
        equal(team.row, ZERO),
        () -> {
          Term first = code.local("first", equal(team.lane, ZERO));
          code.when(first, () -> publish(tiles.at(share.part()), OWN, own));
          List<Local> earlier = search(team, tiles, share.part());
          code.when(
              first,
              () -> {
                List<Local> inclusive = scan.locals("inclusive");
                scan.combine(inclusive, earlier, own);
                publish(tiles.at(share.part()), INCLUSIVE, inclusive);
                found.store(earlier, ZERO);
              });
        });
    grid.barrier();
    return found.load(ZERO);
  }

  private void publish(View words, long state, List<Local> value) {
    List<Term> parts = Words.split(value);
    for (int i = 0; i < parts.size(); i++) {
      Term word = add(literal(state << Integer.SIZE), convert(Primitive.I64, parts.get(i)));
      code.atomic(Access.MAX, words.pointer(), words.at(literal(i)).offset(), word);
    }
  }

  private List<Local> search(Team team, View tiles, Term own) {
    List<Local> earlier = scan.copy("earlier", scan.neutral());
    Local end = code.local("end", own);
    code.repeatWhile(
        less(ZERO, end),
        () -> {
          Term tile = code.local("tile", add(subtract(end, team.lanes), team.lane));
          List<Local> value = scan.copy("value", scan.neutral());
          Local state = code.local("state", literal(OWN));
          code.when(lessOrEqual(ZERO, tile), () -> await(tiles.at(tile), state, value));
          Term lane = convert(Primitive.I32, team.lane);
          Local last =
              code.local(
                  "last",
                  select(equal(state, literal(INCLUSIVE)), lane, literal(Primitive.I32, -1)));
          team.doubling(
              distance ->
                  code.assign(
                      last,
                      max(
                          last,
                          team.from(apply(Operator.XOR, team.lane, distance), List.of(last))
                              .getFirst())));
          code.when(less(lane, last), () -> code.assign(value, scan.neutral()));
          team.reduceRow(scan, value);
          scan.combine(earlier, value, earlier);
          code.assign(
              end, select(less(last, literal(Primitive.I32, 0)), subtract(end, team.lanes), ZERO));
        });
    return earlier;
  }

  private void await(View words, Local state, List<Local> value) {
    Local pending = code.local("pending", TRUE);
    code.repeatWhile(
        pending,
        () -> {
          List<Local> read =
              Lists.tabulate(
                  scan.words(),
                  i ->
                      code.atomic(Access.OR, words.pointer(), words.at(literal(i)).offset(), ZERO));
          code.assign(state, apply(Operator.SHIFT_RIGHT, read.getFirst(), STATE_SHIFT));
          Term ready = less(ZERO, state);
          for (Local word : read) {
            ready = and(ready, equal(apply(Operator.SHIFT_RIGHT, word, STATE_SHIFT), state));
          }
          code.assign(pending, not(ready));
          code.assign(
              value,
              Words.join(
                  scan.types(), Lists.map(read, (Local word) -> convert(Primitive.U32, word))));
          code.when(pending, () -> code.emit(Code.Synchronise.PAUSE));
        });
  }
}
