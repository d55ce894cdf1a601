package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.vector.machine.Instruction.Advance;
import dev.jera.jit.vector.machine.Instruction.Definition;
import dev.jera.jit.vector.machine.Instruction.EachLane;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.PageOffset;
import dev.jera.jit.vector.machine.Instruction.Poll;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.jit.vector.machine.Instruction.Scalar;
import dev.jera.jit.vector.machine.Instruction.Store;
import dev.jera.jit.vector.machine.Instruction.Summarise;
import dev.jera.jit.vector.machine.Instruction.Unreachable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes values that nothing needs. C2 would too, but only after it had paid to inline them. */
public final class DeadCode {
  private final Set<Object> needed;

  private DeadCode(List<? extends Slot> results) {
    this.needed = new HashSet<>(results);
  }

  public static List<Instruction> remove(List<Instruction> block, List<? extends Slot> results) {
    var pass = new DeadCode(results);
    while (true) {
      int before = pass.needed.size();
      List<Instruction> kept = pass.block(block);
      if (pass.needed.size() == before) {
        return kept;
      }
    }
  }

  private List<Instruction> block(List<Instruction> block) {
    List<Instruction> kept = new ArrayList<>();
    for (Instruction instruction : block.reversed()) {
      if (isNeeded(instruction)) {
        kept.add(keep(instruction));
      }
    }
    return List.copyOf(kept.reversed());
  }

  private boolean isNeeded(Instruction instruction) {
    return switch (instruction) {
      case Definition definition -> needed.contains(definition.target());
      case Summarise summarise -> needed.contains(summarise.target());
      case Scalar(Code.Assign assign) -> needed.contains(assign.target());
      case Scalar(Code.Alias alias) -> needed.contains(alias.target());
      case Advance advance -> needed.contains(advance.target());
      case PageOffset _, Poll _, Scalar _, Store _, Unreachable _ -> true;
      case If _, For _, Repeat _, EachLane _ -> true;
    };
  }

  private Instruction keep(Instruction instruction) {
    needed.addAll(new Footprint(List.of(instruction.withBlocks(_ -> List.of()))).read());
    return instruction.withBlocks(this::block);
  }
}
