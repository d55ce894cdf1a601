package dev.jera.gpu.kernel;

import static dev.jera.scalar.Primitive.I32;
import static dev.jera.scalar.Primitive.I64;
import static dev.jera.scalar.Primitive.U64;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Atomic;
import dev.jera.gpu.kernel.Step.Fail;
import dev.jera.gpu.kernel.Step.If;
import dev.jera.gpu.kernel.Step.Leave;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Region;
import dev.jera.gpu.kernel.Step.Shuffle;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Step.Wait;
import dev.jera.imp.Code.Access;
import dev.jera.imp.Code.Synchronise;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns checks into reports in the {@link FailureRecord}.
 *
 * <p>A thread that fails must not run on, yet others may wait for it. So it skips only to the end
 * of its stretch of steps without barriers, where the block votes and, if any has failed, leaves as
 * one. Within such a stretch the same is done for shuffles and the warp. A thread that spins on
 * another's word gives up once any has failed.
 */
final class Failures {
  private static final int KERNEL = 0;

  /** The fault of a thread that stops because another has failed. */
  private static final int ABANDONED = -1;

  final Pointer record = new Pointer("failure", U64);
  final Local stamp = new Local("stamp", U64);
  final List<Fail> faults = new ArrayList<>();

  private final Local fault = new Local("fault", I32);
  private final List<Local> values = new ArrayList<>();
  private final boolean canFail;
  private final boolean spins;
  private int labels = KERNEL;

  /** Those who wait for one another. */
  private enum Team {
    BLOCK,
    WARP,
    THREAD;

    boolean meetsAt(Step step) {
      return switch (this) {
        case BLOCK -> step.equals(Step.BARRIER);
        case WARP -> step instanceof Shuffle;
        case THREAD -> false;
      };
    }
  }

  Failures(List<Step> body) {
    canFail = Steps.contains(body, Fail.class::isInstance);
    spins = Steps.contains(body, Failures::isPause);
  }

  private static boolean isPause(Step step) {
    return step instanceof Wait(Synchronise kind) && kind == Synchronise.PAUSE;
  }

  List<Step> lower(List<Step> body, int threads) {
    var inside = new ArrayList<Step>();
    var earlier = new ArrayList<Step>();
    var seen = new Local("seen", U64);
    earlier.add(new Load(List.of(seen), word(FailureRecord.STAMP)));
    Term failed = let(earlier, Operator.NOT_EQUAL, seen, Terms.literal(U64, 0));
    Term other = let(earlier, Operator.NOT_EQUAL, seen, stamp);
    earlier.add(when(let(earlier, Operator.AND, failed, other), List.of(new Leave(KERNEL))));
    Term second = Terms.literal(U64, FailureRecord.stamp(2, 0));
    inside.add(when(let(inside, Operator.LESS_OR_EQUAL, second, stamp), earlier));
    inside.addAll(guard(body, Team.BLOCK, KERNEL));
    var steps = new ArrayList<Step>();
    if (canFail) {
      steps.add(new Assign(fault, Terms.literal(I32, 0)));
      values.forEach(value -> steps.add(new Assign(value, Terms.ZERO)));
    }
    steps.add(new Region(KERNEL, inside));
    if (canFail) {
      steps.add(when(let(steps, Operator.LESS, Terms.literal(I32, 0), fault), report(threads)));
    }
    return steps;
  }

  /** Steps that the team runs together, where it leaves for the label if one of it fails. */
  private List<Step> guard(List<Step> body, Team team, int exit) {
    if (team == Team.THREAD) {
      return Lists.flatMap(body, step -> alone(step, exit));
    }
    return Steps.contains(body, team::meetsAt)
        ? together(body, team, exit)
        : guard(body, next(team), exit);
  }

  private static Team next(Team team) {
    return team == Team.BLOCK ? Team.WARP : Team.THREAD;
  }

  private List<Step> together(List<Step> body, Team team, int exit) {
    var steps = new ArrayList<Step>();
    var stretch = new ArrayList<Step>();
    for (Step step : body) {
      if (Steps.contains(step, team::meetsAt)) {
        boolean voted = close(stretch, team, exit, steps);
        if (!(voted && step instanceof Wait)) {
          steps.add(Steps.withBodies(step, inner -> together(inner, team, exit)));
        }
      } else {
        stretch.add(step);
      }
    }
    close(stretch, team, exit, steps);
    return steps;
  }

  /** Moves a stretch to the steps, and says whether it ends in a vote. */
  private boolean close(List<Step> stretch, Team team, int exit, List<Step> steps) {
    boolean votes =
        canFail && Steps.contains(stretch, step -> step instanceof Fail || isPause(step));
    if (votes) {
      int end = ++labels;
      steps.add(new Region(end, guard(stretch, next(team), end)));
      var any = new Local("failed", Primitive.BOOL);
      Term failed = let(steps, Operator.NOT_EQUAL, fault, Terms.literal(I32, 0));
      steps.add(new Vote(any, failed, team == Team.BLOCK));
      steps.add(when(any, List.of(new Leave(exit))));
    } else {
      steps.addAll(guard(stretch, Team.THREAD, exit));
    }
    stretch.clear();
    return votes;
  }

  private List<Step> alone(Step step, int exit) {
    var steps = new ArrayList<Step>();
    if (step instanceof Fail check) {
      faults.add(check);
      steps.add(new Assign(fault, Terms.literal(I32, faults.size())));
      for (int i = 0; i < Math.min(check.values().size(), FailureRecord.MOST_VALUES); i++) {
        if (i == values.size()) {
          values.add(new Local("value", I64));
        }
        steps.add(new Assign(values.get(i), check.values().get(i)));
      }
      if (spins) {
        steps.add(raise(FailureRecord.STAMP, stamp));
      }
      steps.add(new Leave(exit));
    } else if (!isPause(step)) {
      steps.add(Steps.withBodies(step, inner -> guard(inner, Team.THREAD, exit)));
    } else if (canFail) {
      var seen = new Local("seen", U64);
      Term zero = Terms.literal(U64, 0);
      steps.add(
          new Atomic(Access.OR, false, List.of(seen), word(FailureRecord.STAMP), List.of(zero)));
      List<Step> abandon =
          List.of(new Assign(fault, Terms.literal(I32, ABANDONED)), new Leave(exit));
      steps.add(when(let(steps, Operator.NOT_EQUAL, seen, zero), abandon));
    }
    return steps;
  }

  private List<Step> report(int threads) {
    var steps = new ArrayList<Step>();
    Term half = Terms.literal(U64, Integer.SIZE);
    Term start =
        let(steps, Operator.MULTIPLY, widen(steps, Term.Query.BLOCK), Terms.literal(U64, threads));
    Term thread = let(steps, Operator.ADD, start, widen(steps, Term.Query.THREAD));
    Term rank = let(steps, Operator.SHIFT_LEFT, let(steps, Operator.NOT, thread), half);
    var halves = new ArrayList<>(List.of(widen(steps, fault)));
    for (Local value : values) {
      Term bits = widen(steps, value);
      halves.add(let(steps, Operator.SHIFT_RIGHT, bits, half));
      halves.add(let(steps, Operator.AND, bits, Terms.literal(U64, 0xffff_ffffL)));
    }
    for (int i = 0; i < halves.size(); i++) {
      steps.add(raise(FailureRecord.FAULT + i, let(steps, Operator.OR, rank, halves.get(i))));
    }
    steps.add(raise(FailureRecord.STAMP, stamp));
    return steps;
  }

  private Step raise(int position, Term value) {
    return new Atomic(
        Access.MAX, false, List.of(new Local("old", U64)), word(position), List.of(value));
  }

  private Address word(int position) {
    return new Address(record, Terms.literal(I32, 0), position, 1);
  }

  private static Step when(Term condition, List<Step> then) {
    return new If(condition, then, List.of());
  }

  private static Term widen(List<Step> steps, Term value) {
    var copy = new Local("narrow", value instanceof Term.Query ? I32 : value.type());
    var wide = new Local("wide", U64);
    steps.add(new Assign(copy, value));
    steps.add(new Assign(wide, Terms.convert(U64, copy)));
    return wide;
  }

  private static Term let(List<Step> steps, Operator operator, Term... operands) {
    var result = new Local("t", operator.resultType(operands[0].type()));
    steps.add(new Assign(result, new Term.Apply(operator, result.type(), List.of(operands))));
    return result;
  }
}
