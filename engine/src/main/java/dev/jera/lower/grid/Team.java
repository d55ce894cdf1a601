package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.remainder;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Neighbouring threads of a block that reduce or scan together. All teams of a block keep in step.
 *
 * <p>A team is one or more <em>rows</em>, within which threads exchange values directly. A row is a
 * warp or part of one. On a device without shuffles it is the whole team, which exchanges through
 * shared memory.
 */
final class Team {
  /** The thread's position in its team. */
  final Term rank;

  /** The size of a row, the thread's position in its own, and that row's position in the team. */
  final Term lanes;

  final Term lane;
  final Term row;
  final Term size;

  private final Grid grid;
  private final CodeBuilder code;
  private final Term threads;
  private final int warp;

  /** Both sizes are powers of two. */
  Team(Grid grid, Term size, Term threads) {
    this.grid = grid;
    this.code = grid.code;
    this.size = size;
    this.threads = threads;
    this.warp = grid.target.warpThreads();
    this.rank = code.let("rank", remainder(Term.Query.THREAD, size));
    this.lanes = warp == 1 ? size : code.let("lanes", min(size, literal(warp)));
    this.lane = code.let("lane", remainder(Term.Query.THREAD, lanes));
    this.row = code.let("row", quotient(rank, lanes));
  }

  /** The value that another lane of the row has. */
  List<? extends Term> from(Term source, List<Local> value) {
    List<Primitive> types = Lists.map(value, Local::type);
    Term thread = code.local("source", add(subtract(Term.Query.THREAD, lane), source));
    if (warp == 1) {
      Cells posted = Cells.allocate(grid, Pointer.Space.SHARED, types, threads);
      posted.store(value, Term.Query.THREAD);
      grid.barrier();
      List<Local> taken = posted.load(thread);
      grid.barrier();
      return taken;
    }
    Term warpLane = convert(Primitive.I32, apply(Operator.AND, thread, literal(warp - 1)));
    var taken = new ArrayList<Local>();
    for (Term word : Words.split(value)) {
      taken.add(new Local("taken", word.type()));
      code.emit(new Code.Shuffle(taken.getLast(), word, warpLane));
    }
    return Lists.map(Words.join(types, taken), (Term part) -> code.let("taken", part));
  }

  /** Writes a loop over 1, 2, 4 and so on, below the size of a row. */
  void doubling(Consumer<Term> body) {
    Term steps = convert(Primitive.I64, apply(Operator.TRAILING_ZEROS, lanes));
    code.repeat(
        ZERO,
        steps,
        step -> body.accept(code.local("distance", apply(Operator.SHIFT_LEFT, ONE, step))));
  }

  /** Gives every thread of a row the row's total. All compute it alike, so they agree exactly. */
  void reduceRow(Monoid monoid, List<Local> value) {
    doubling(
        distance -> {
          List<? extends Term> other = from(apply(Operator.XOR, lane, distance), value);
          Term first = code.local("first", equal(apply(Operator.AND, lane, distance), ZERO));
          BiFunction<Term, Term, Term> pick = (a, b) -> select(first, a, b);
          monoid.combine(value, Lists.zip(value, other, pick), Lists.zip(other, value, pick));
        });
  }

  /** Gives every thread of the team the team's total. */
  void reduce(Monoid monoid, List<Local> value) {
    if (!monoid.isEmpty()) {
      reduceRow(monoid, value);
      scanRows(monoid, value);
    }
  }

  /** Gives the total of the row's earlier lanes, and replaces the value by the row's total. */
  List<Local> scanRow(Monoid monoid, List<Local> value) {
    doubling(
        distance -> {
          List<? extends Term> earlier = from(max(subtract(lane, distance), ZERO), value);
          code.when(lessOrEqual(distance, lane), () -> monoid.combine(value, earlier, value));
        });
    List<? extends Term> previous = from(max(subtract(lane, ONE), ZERO), value);
    List<Term> before =
        Lists.zip(
            monoid.neutral(),
            previous,
            (Term none, Term some) -> select(equal(lane, ZERO), none, some));
    code.assign(value, from(subtract(lanes, ONE), value));
    return monoid.copy("before", before);
  }

  /** Gives the total of the team's earlier rows, and replaces the row's total by the team's. */
  List<Local> scanRows(Monoid monoid, List<Local> value) {
    List<Local> before = monoid.copy("before", monoid.neutral());
    code.when(
        warp == 1 ? FALSE : less(lanes, size),
        () -> {
          Term warps = literal(grid.target.blockThreads() / warp);
          Cells totals = Cells.allocate(grid, Pointer.Space.SHARED, monoid.types(), warps);
          Term first =
              code.local(
                  "first", multiply(quotient(Term.Query.THREAD, size), quotient(size, lanes)));
          code.when(equal(lane, ZERO), () -> totals.store(value, add(first, row)));
          grid.barrier();
          code.assign(value, totals.load(first));
          code.repeat(
              ONE,
              quotient(size, lanes),
              other -> {
                code.assign(
                    before,
                    Lists.zip(
                        value,
                        before,
                        (Term now, Term kept) -> select(equal(other, row), now, kept)));
                monoid.combine(value, value, totals.load(add(first, other)));
              });
          grid.barrier();
        });
    return before;
  }
}
