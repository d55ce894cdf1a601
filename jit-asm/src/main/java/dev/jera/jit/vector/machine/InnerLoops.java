package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Poll;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives loops their polls for interruption, in a way that leaves the innermost ones fast: C2 keeps
 * on the stack whatever a loop carries past a call, however rare. An outer loop polls at each turn.
 * An innermost one that walks along memory cannot run for long, and does not poll. Any other pauses
 * now and then, with what it carries put away in the frame; so does one that carries a mask, since
 * a loop that pauses has no safepoint.
 */
final class InnerLoops {
  private static final long FEW_TURNS = 64;
  private static final int DEEPEST = 4;

  private final Spills spills;

  private final Footprint whole;

  /** The locals so far that are sums of multiples of others, where none is ever assigned again. */
  private final Map<Local, Term> sums = new LinkedHashMap<>();

  private InnerLoops(Spills spills, Footprint whole) {
    this.whole = whole;
    this.spills = spills;
  }

  static List<Instruction> tune(List<Instruction> block, Spills spills) {
    return new InnerLoops(spills, new Footprint(block)).block(block);
  }

  private List<Instruction> block(List<Instruction> block) {
    return Lists.flatMap(Lists.flatMap(block, this::instruction), Constants::hoist);
  }

  private List<Instruction> instruction(Instruction instruction) {
    if (instruction instanceof If) {
      return List.of(instruction.withBlocks(this::block));
    } else if (instruction instanceof Repeat loop) {
      return List.of(new Repeat(body(loop.body()), loop.again(), pause(loop.body())));
    } else if (instruction instanceof For plain) {
      For loop =
          isInnermost(plain.body())
              ? new For(
                  plain.index(),
                  plain.from(),
                  plain.to(),
                  RareCalls.isolate(plain.body(), carried(plain.body()), spills),
                  plain.pause())
              : plain;
      boolean masks = carried(loop.body()).stream().anyMatch(register -> register.shape().isMask());
      List<Instruction> walking =
          isInnermost(loop.body())
              ? Cursors.run(loop, sums, masks ? pause(loop.body()) : List.of())
              : List.of(loop);
      List<Instruction> pause = isShort(loop) ? List.of() : pause(loop.body());
      return walking.size() > 1
          ? walking
          : List.of(
              new For(
                  loop.index(),
                  loop.from(),
                  loop.to(),
                  isShort(loop) ? block(loop.body()) : body(loop.body()),
                  pause));
    } else if (instruction instanceof Instruction.Scalar(Code.Assign(Local target, Term value))
        && isFixed(target)
        && isSum(value, 0)) {
      sums.put(target, value);
    }
    return List.of(instruction);
  }

  /** The limit on depth keeps the sums small when they are written out. */
  private boolean isSum(Term term, int depth) {
    return switch (term) {
      case Local local ->
          sums.containsKey(local)
              ? depth < DEEPEST && isSum(sums.get(local), depth + 1)
              : isFixed(local);
      case Term.Apply apply ->
          (apply.operator() == Operator.ADD || isMultiple(apply))
              && apply.operands().stream().allMatch(operand -> isSum(operand, depth));
      case Term.Literal _ -> true;
      case Term.Load _, Term.Query _ -> false;
    };
  }

  private static boolean isMultiple(Term.Apply apply) {
    return apply.operator() == Operator.MULTIPLY
        && apply.operands().stream().anyMatch(Term.Literal.class::isInstance);
  }

  private boolean isFixed(Local local) {
    return local.type() == Primitive.I64
        && (!whole.written().contains(local)
            || (whole.isWrittenOnce(local) && !whole.exposed().contains(local)));
  }

  private List<Instruction> body(List<Instruction> body) {
    return isInnermost(body) ? body : Lists.concat(block(body), List.of(new Poll()));
  }

  private List<Instruction> pause(List<Instruction> body) {
    List<Instruction> pause = new ArrayList<>();
    if (isInnermost(body)) {
      List<Register> carried = carried(body);
      carried.forEach(register -> spills.save(register, pause));
      pause.add(new Poll());
      carried.forEach(register -> spills.restore(register, pause));
    }
    return pause;
  }

  private static List<Register> carried(List<Instruction> body) {
    var footprint = new Footprint(body);
    return Lists.filter(
        Footprint.only(Register.class, footprint.exposed()), footprint.written()::contains);
  }

  private static boolean isShort(For loop) {
    return loop.from() instanceof Term.Literal(Constant from)
        && loop.to() instanceof Term.Literal(Constant to)
        && from.bits() >= 0
        && to.bits() <= FEW_TURNS;
  }

  private static boolean isInnermost(List<Instruction> body) {
    return !new Footprint(body).hasLoops();
  }
}
