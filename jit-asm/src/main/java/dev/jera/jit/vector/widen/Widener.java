package dev.jera.jit.vector.widen;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.jit.vector.analysis.VectorCosts;
import dev.jera.jit.vector.machine.Conjunctions;
import dev.jera.jit.vector.machine.DeadCode;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Library;
import dev.jera.jit.vector.machine.Partition;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Widens statements: control flow becomes masks wherever lanes may disagree. */
public final class Widener {
  /** A side of a branch with no more operations than this is cheaper to run than to skip. */
  private static final int CHEAP_SIDE = 12;

  private final State state;
  private final Variation variation;
  private final Registers registers;
  private final Values values;

  /** What the {@code while} loops carry. */
  private final Set<Slot> iterated = new HashSet<>();

  private Widener(LaneCode code, int vectorBytes, Library library) {
    this.state = new State(code, vectorBytes);
    this.variation = state.variation;
    this.registers = state.registers;
    this.values = new Values(state, library);
    new CodeWalker() {
      @Override
      public void code(Code inner) {
        if (inner instanceof Code.While loop) {
          iterated.addAll(
              Lists.filter(
                  Usage.of(loop.body()).written(),
                  slot -> variation.extents().escapes(slot, loop)));
        }
        super.code(inner);
      }
    }.block(code.body());
  }

  /** Scalar code that runs the lane code by calling leaves, which are added to the library. */
  public static List<Code> run(LaneCode code, int vectorBytes, Library library) {
    var widener = new Widener(code, vectorBytes, library);
    List<Instruction> body =
        widener.registers.block(
            () -> {
              widener.registers.scalar(
                  new Code.Assign(widener.variation.firstLane(code.lane()), Terms.ZERO));
              widener.block(code.body());
            });
    List<Instruction> live = DeadCode.remove(body, code.results());
    if (VectorCosts.isAvx512(vectorBytes)) {
      live = DeadCode.remove(Conjunctions.chain(live), code.results());
    }
    return Partition.run(live, code.results(), library);
  }

  private void block(List<Code> block) {
    block.forEach(this::code);
  }

  private void code(Code code) {
    switch (code) {
      case Code.Assign assign -> assign(assign);
      case Code.Alias _, Code.Call _ -> registers.scalar(code);
      case Code.Store store -> {
        if (isUniform(store.index()) && isUniform(store.value())) {
          registers.scalar(store);
        } else {
          values.store(store.pointer(), store.index(), store.value());
        }
      }
      case Code.If branch -> branch(branch);
      case Code.For loop -> count(loop);
      case Code.While loop -> repeat(loop);
      case Code.Check check -> check(check);
      case Code.Serial serial -> values.laneByLane.runOften(serial.body(), escaping(serial));
      case Code.Shuffle shuffle -> shuffle(shuffle);
      case Code.Combine _,
          Code.Allocate _,
          Code.Table _,
          Code.Mark _,
          Code.Release _,
          Code.Launch _,
          Code.GridLaunch _,
          Code.Atomic _,
          Code.Synchronise _ ->
          throw new IllegalArgumentException(code + " is not lane code");
    }
  }

  private void assign(Code.Assign assign) {
    Local target = assign.target();
    Spread spread = variation.of(target);
    if (spread.isLinear()) {
      registers.scalar(
          new Code.Assign(variation.firstLane(target), variation.firstLane(assign.value())));
      state.setStride(target, registers.let(state.stride(assign.value())));
      if (assign.value() instanceof Term.Load
          && target.type().isFloat()
          && !variation.extents().isMutable(target)) {
        // Only straight from memory is a broadcast one instruction.
        registers.broadcastAs(target, assign.value());
      }
    } else if (iterated.contains(target)
        && !state.hasVector(target)
        && isUniform(assign.value())
        && target.type() != Primitive.BOOL) {
      Shape shape = registers.shape(target.type());
      state.set(
          target,
          registers.parts(
              shape,
              _ -> registers.define(shape, part -> new Instruction.Seed(part, assign.value()))));
    } else if (variation.isMasked(assign) && state.hasVector(target)) {
      Wide running = state.running().orElseThrow();
      state.set(
          target, state.operations.blend(running, values.of(assign.value()), state.vector(target)));
    } else {
      state.set(target, values.of(assign.value()));
    }
  }

  private void branch(Code.If branch) {
    declare(branch);
    if (isUniform(branch.condition())) {
      registers.branch(
          branch.condition(), () -> block(branch.then()), () -> block(branch.otherwise()));
      return;
    }
    Wide condition = registers.snapshot(values.of(branch.condition()));
    side(branch.then(), () -> condition);
    side(branch.otherwise(), () -> state.operations.not(condition));
  }

  private void side(List<Code> side, Supplier<Wide> condition) {
    if (!side.isEmpty()) {
      Wide mask = state.runningAnd(condition.get());
      Term wanted = operations(side) <= CHEAP_SIDE ? Terms.TRUE : registers.any(mask);
      Runnable run = () -> state.within(mask, () -> block(side));
      if (side.getFirst() instanceof Code.Serial) {
        registers.guard(Terms.not(wanted), () -> {}, run);
      } else {
        registers.branch(wanted, run, () -> {});
      }
    }
  }

  /** More than is cheap, if the code must not run when no lane wants it. */
  private static int operations(List<Code> side) {
    int[] count = {0};
    for (Code code : side) {
      if (!(code instanceof Code.Assign assign)) {
        return CHEAP_SIDE + 1;
      }
      Terms.walk(
          assign.value(),
          term -> {
            if (term instanceof Term.Apply apply) {
              count[0] += apply.operator().isPartial(apply.type()) ? CHEAP_SIDE + 1 : 1;
            } else if (term instanceof Term.Load) {
              count[0] += CHEAP_SIDE + 1;
            }
          });
    }
    return count[0];
  }

  private void count(Code.For loop) {
    declare(loop);
    Local index = loop.index();
    if (!variation.diverges(loop)) {
      registers.emit(
          new Instruction.For(
              index, loop.from(), loop.to(), registers.block(() -> block(loop.body())), List.of()));
      return;
    }
    Term end = values.freeze(loop.to());
    var turn = new Local("turn", Primitive.I64);
    variation.extents().declareMutable(turn);
    registers.scalar(new Code.Assign(turn, Terms.ZERO));
    Term next = Terms.add(values.freeze(loop.from()), turn);
    diverge(
        Terms.less(next, end),
        () -> {
          assign(new Code.Assign(index, next));
          block(loop.body());
          registers.scalar(new Code.Assign(turn, Terms.add(turn, Terms.ONE)));
        });
  }

  private void repeat(Code.While loop) {
    declare(loop);
    Term condition = loop.condition();
    if (isUniform(condition)) {
      registers.branch(
          condition,
          () ->
              registers.emit(
                  new Instruction.Repeat(
                      registers.block(() -> block(loop.body())), condition, List.of())),
          () -> {});
    } else {
      diverge(condition, () -> block(loop.body()));
    }
  }

  /** Repeats until the condition has failed in every lane. A lane that has stopped stays so. */
  private void diverge(Term condition, Runnable body) {
    Wide running = registers.home(state.settled(state.runningAnd(values.of(condition))));
    var again = new Local("again", Primitive.BOOL);
    Runnable turn =
        () -> {
          body.run();
          Wide still = state.runningAnd(values.of(condition));
          registers.move(running, still);
          registers.scalar(new Code.Assign(again, registers.any(still)));
        };
    registers.branch(
        registers.any(running),
        () ->
            registers.emit(
                new Instruction.Repeat(
                    registers.block(() -> state.within(registers.snapshot(running), turn)),
                    again,
                    List.of())),
        () -> {});
  }

  /** The scalar check finds the first lane that fails, and reports it. */
  private void check(Code.Check check) {
    registers.guard(
        values.holds(check.condition()),
        () -> {},
        () -> {
          values.laneByLane.run(List.of(check), List.of());
          registers.emit(new Instruction.Unreachable());
        });
  }

  private void shuffle(Code.Shuffle shuffle) {
    Local target = shuffle.target();
    Wide value = values.of(shuffle.value());
    if (!(shuffle.lane() instanceof Term.Literal(Constant lane))) {
      state.set(
          target,
          state.shuffles.shuffle(value, i -> (int) values.inLane(shuffle.lane(), i).bits()));
      return;
    }
    boolean truth = value.shape().isMask();
    Wide source = truth ? state.shuffles.toVector(value) : value;
    int from = (int) lane.bits();
    Register first =
        registers.permute(source.parts().get(from / source.shape().lanes()), i -> i + from);
    Term scalar =
        registers.summarise(
            truth ? first.shape().element() : target.type(), Summary.FIRST_LANE, first);
    assign(new Code.Assign(target, Terms.convert(target.type(), scalar)));
  }

  /**
   * Gives registers to what a branch or loop may assign for use after it, since paths will meet.
   */
  private void declare(Code code) {
    for (Local local : escaping(code)) {
      if (!state.hasVector(local)) {
        state.declare(local);
      }
    }
  }

  private List<Local> escaping(Code code) {
    List<Local> locals = new ArrayList<>();
    for (Slot slot : Usage.of(List.of(code)).written()) {
      if (slot instanceof Local local
          && !variation.of(local).isLinear()
          && variation.extents().escapes(local, code)) {
        locals.add(local);
      }
    }
    return locals;
  }

  private boolean isUniform(Term term) {
    return variation.of(term).isUniform();
  }
}
