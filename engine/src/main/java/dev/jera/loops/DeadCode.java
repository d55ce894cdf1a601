package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import java.util.ArrayList;
import java.util.List;

/** Removes assignments that nothing reads, and the branches and loops that this leaves empty. */
final class DeadCode {
  private final Census census;
  private final boolean allocates;

  private DeadCode(Procedure procedure) {
    this.census = Census.of(procedure);
    this.allocates =
        Usage.contains(
            procedure.body(), code -> code instanceof Code.Allocate || code instanceof Code.Call);
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new DeadCode(procedure).block(procedure.body()));
  }

  /** Going backwards removes a whole chain in one pass. */
  private List<Code> block(List<Code> block) {
    List<Code> kept = new ArrayList<>();
    for (Code code : block.reversed()) {
      Code pruned = prune(code);
      if (isDead(pruned)) {
        new CodeWalker() {
          @Override
          protected void read(Slot slot) {
            census.forgetRead(slot);
          }
        }.code(pruned);
      } else {
        kept.add(pruned);
      }
    }
    return List.copyOf(kept.reversed());
  }

  private Code prune(Code code) {
    return switch (code) {
      case Code.If old -> new Code.If(old.condition(), block(old.then()), block(old.otherwise()));
      case Code.For old -> old.withBody(block(old.body()));
      case Code.While old -> new Code.While(old.condition(), block(old.body()));
      case Code.Serial old -> new Code.Serial(block(old.body()));
      case Code.Launch old ->
          new Code.Launch(old.kernel(), old.ranges(), old.work(), block(old.body()));

      default -> code;
    };
  }

  private boolean isDead(Code code) {
    return switch (code) {
      case Code.Assign assign -> census.reads(assign.target()) == 0;
      case Code.Alias alias -> census.reads(alias.target()) == 0;
      case Code.Mark mark -> census.reads(mark.target()) == 0;
      case Code.Release _ -> !allocates;
      case Code.If branch -> branch.then().isEmpty() && branch.otherwise().isEmpty();
      case Code.For loop -> loop.body().isEmpty();
      case Code.Serial serial -> serial.body().isEmpty();
      default -> false;
    };
  }
}
