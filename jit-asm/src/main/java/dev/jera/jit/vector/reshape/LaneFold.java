package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.select;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.List;

/** One fold of the loop that goes in lanes, as lane code. */
final class LaneFold {
  private final Fold fold;
  private final Carry carry;
  private final CodeBuilder out;
  private final Local lane;
  private final int lanes;

  /**
   * What passes from strip to strip: in locals, or for {@link Carry#SERIAL} in one-element blocks.
   */
  private final List<Local> running;

  private final List<Pointer> cells;

  LaneFold(Fold fold, CodeBuilder out, Local lane, int lanes) {
    this.fold = fold;
    this.carry = Carry.of(fold);
    this.out = out;
    this.lane = lane;
    this.lanes = lanes;
    this.running = Lists.map(fold.accumulators(), local -> new Local(local.name(), local.type()));
    this.cells = Lists.map(fold.accumulators(), local -> new Pointer(local.name(), local.type()));
  }

  /** What must be allocated first. */
  List<Code> blocks() {
    return carry == Carry.SERIAL
        ? Lists.map(cells, cell -> new Code.Allocate(cell, List.of(ONE)))
        : List.of();
  }

  List<Local> running() {
    return running;
  }

  /** Takes over the values that the accumulators have before the loop. */
  void begin() {
    for (int i = 0; i < running.size(); i++) {
      Local initial = fold.accumulators().get(i);
      switch (carry) {
        case TREE ->
            out.assign(running.get(i), select(equal(lane, ZERO), initial, fold.neutral().get(i)));
        case ORDERED, SCAN -> out.assign(running.get(i), initial);
        case SERIAL -> out.store(cells.get(i), ZERO, initial);
      }
    }
  }

  /**
   * Combines a strip's values, and gives what each iteration of a scan sees.
   *
   * @param overlaps whether this strip repeats iterations of the one before
   * @param fresh in such a strip, whether the lane's iteration is new
   */
  List<Local> combine(List<Term> values, Term overlaps, Term fresh) {
    List<Term> operands = Lists.map(values, value -> out.let("operand", value));
    return switch (carry) {
      case TREE -> {
        List<Local> next = step(running, operands);
        out.when(
            overlaps,
            () ->
                out.assign(
                    next, Lists.zip(next, running, (Local a, Local b) -> select(fresh, a, b))));
        out.assign(running, next);
        yield next;
      }
      case ORDERED -> {
        List<? extends Term> joined = operands;
        for (int distance = 1; distance < lanes; distance *= 2) {
          joined = step(joined, shuffle(joined, apply(Operator.XOR, lane, literal(distance))));
        }
        out.assign(running, step(running, joined));
        yield running;
      }
      case SCAN -> scan(operands);
      case SERIAL -> serial(operands, out.let("counts", Terms.or(Terms.not(overlaps), fresh)));
    };
  }

  private List<Local> serial(List<Term> operands, Term counts) {
    List<Local> seen = Lists.map(running, local -> new Local(local.name(), local.type()));
    Runnable turn =
        () -> {
          out.assign(seen, step(load(), operands));
          Lists.pairwise(cells, seen, (Pointer cell, Local value) -> out.store(cell, ZERO, value));
        };
    out.when(counts, () -> out.emit(new Code.Serial(out.block(turn))));
    return seen;
  }

  /** The accumulators' values after the last strip, in uniform locals. */
  List<Local> end() {
    if (carry == Carry.SERIAL) {
      return Lists.map(load(), value -> out.local("total", value));
    }
    List<Local> joined = running;
    for (int distance = carry == Carry.TREE ? lanes / 2 : 0; distance > 0; distance /= 2) {
      joined = step(joined, shuffle(joined, apply(Operator.XOR, lane, literal(distance))));
    }
    return shuffle(joined, ZERO);
  }

  /** The strip's total is found apart from the running value, so that strips hardly wait. */
  private List<Local> scan(List<Term> operands) {
    List<? extends Term> prefixes = operands;
    for (int distance = 1; distance < lanes; distance *= 2) {
      Term reaches = lessOrEqual(literal(distance), lane);
      Term source = select(reaches, apply(Operator.SUBTRACT, lane, literal(distance)), lane);
      List<Local> longer = step(shuffle(prefixes, source), prefixes);
      prefixes =
          Lists.zip(
              longer, prefixes, (Local a, Term b) -> out.local("prefix", select(reaches, a, b)));
    }
    List<Local> seen = step(running, prefixes);
    out.assign(
        running, step(running, shuffle(prefixes, apply(Operator.OR, lane, literal(lanes - 1)))));
    return seen;
  }

  private List<Term> load() {
    return Lists.map(cells, cell -> new Term.Load(cell, ZERO));
  }

  private List<Local> step(List<? extends Term> left, List<? extends Term> right) {
    return Renaming.step(out, fold, left, right);
  }

  private List<Local> shuffle(List<? extends Term> values, Term source) {
    return Lists.map(
        values,
        value -> {
          var target = new Local("moved", value.type());
          out.emit(new Code.Shuffle(target, value, source));
          return target;
        });
  }
}
