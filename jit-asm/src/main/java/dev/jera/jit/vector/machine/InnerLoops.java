package dev.jera.jit.vector.machine;

import dev.jera.imp.Term;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Poll;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives loops their polls for interruption, in a way that leaves the innermost ones fast: C2 keeps
 * on the stack whatever a loop carries past a call, however rare. An outer loop polls at each turn.
 * An innermost one that walks along memory cannot run for long, and does not poll. Any other pauses
 * now and then, with what it carries put away in the frame.
 */
final class InnerLoops {
  private static final long FEW_TURNS = 1 << 16;

  private final Spills spills;

  private InnerLoops(Spills spills) {
    this.spills = spills;
  }

  static List<Instruction> tune(List<Instruction> block, Spills spills) {
    return new InnerLoops(spills).block(block);
  }

  private List<Instruction> block(List<Instruction> block) {
    return Lists.flatMap(block, this::instruction);
  }

  private List<Instruction> instruction(Instruction instruction) {
    if (instruction instanceof If branch) {
      return List.of(new If(branch.condition(), branch.rarelyFails(), block(branch.then()), block(branch.otherwise())));
    } else if (instruction instanceof Repeat loop) {
      return List.of(new Repeat(body(loop.body()), loop.again(), pause(loop.body())));
    } else if (instruction instanceof For loop) {
      List<Instruction> walking = isInnermost(loop.body()) ? Cursors.run(loop) : List.of(loop);
      List<Instruction> pause = isShort(loop) ? List.of() : pause(loop.body());
      return walking.size() > 1 ? walking : List.of(new For(loop.index(), loop.from(), loop.to(), body(loop.body()), pause));
    }
    return List.of(instruction);
  }

  private List<Instruction> body(List<Instruction> body) {
    return isInnermost(body) ? body : Lists.concat(block(body), List.of(new Poll()));
  }

  private List<Instruction> pause(List<Instruction> body) {
    List<Instruction> pause = new ArrayList<>();
    var footprint = new Footprint(body);
    if (!footprint.hasLoops()) {
      List<Register> carried =
          Lists.filter(Footprint.only(Register.class, footprint.exposed()), footprint.written()::contains);
      carried.forEach(register -> spills.save(register, pause));
      pause.add(new Poll());
      carried.forEach(register -> spills.restore(register, pause));
    }
    return pause;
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
