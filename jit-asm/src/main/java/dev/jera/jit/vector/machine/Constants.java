package dev.jera.jit.vector.machine;

import dev.jera.imp.Term;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.Seed;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a few float constants in registers, which C2 would load at each use. That pays in an
 * innermost loop that only computes; one that stores mostly waits for memory.
 */
final class Constants {
  private static final int MOST = 4;

  private Constants() {}

  /** What stands for the instruction. */
  static List<Instruction> hoist(Instruction instruction) {
    if (!(instruction instanceof For loop)
        || loop.body().stream().anyMatch(Instruction.Store.class::isInstance)) {
      return List.of(instruction);
    }
    var footprint = new Footprint(loop.body());
    List<Instruction> before = new ArrayList<>();
    List<Instruction> body = new ArrayList<>();
    for (Instruction one : loop.body()) {
      if (one instanceof Broadcast(Register target, Term.Literal value)
          && value.type().isFloat()
          && footprint.isWrittenOnce(target)) {
        before.add(new Seed(target, value));
      } else {
        body.add(one);
      }
    }
    return before.size() > MOST || footprint.hasLoops() || footprint.hasCalls()
        ? List.of(loop)
        : Lists.concat(
            before, List.of(new For(loop.index(), loop.from(), loop.to(), body, loop.pause())));
  }
}
