package dev.jera.jit.vector.machine;

import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes a conjunction of comparisons a chain, in which each is masked by the one before. With
 * AVX-512 that saves the instructions that join them, and needs one of its seven mask registers
 * where C2 would hold all the comparisons at once. What a chain replaces is left as dead code.
 */
public final class Conjunctions {
  private final Footprint whole;
  private final List<Instruction> out = new ArrayList<>();

  /** The comparisons and conjunctions in this block that can move to their only use. */
  private final Map<Register, Compute> movable = new HashMap<>();

  private Conjunctions(Footprint whole) {
    this.whole = whole;
  }

  public static List<Instruction> chain(List<Instruction> body) {
    return chain(body, new Footprint(body));
  }

  private static List<Instruction> chain(List<Instruction> block, Footprint whole) {
    var pass = new Conjunctions(whole);
    block.forEach(pass::instruction);
    return pass.out;
  }

  private void instruction(Instruction instruction) {
    if (instruction instanceof Compute compute && compute.target().shape().isMask()) {
      mask(compute);
    } else {
      out.add(instruction.withBlocks(block -> chain(block, whole)));
    }
  }

  private void mask(Compute compute) {
    Register target = compute.target();
    if (compute.opcode() == Opcode.AND) {
      Register first = compute.operands().getFirst();
      Register last = compute.operands().getLast();
      out.add(movable.containsKey(last) ? both(target, first, last) : both(target, last, first));
    } else {
      out.add(compute);
    }
    if ((compute.opcode() == Opcode.AND || compute.opcode().compares())
        && whole.isWrittenOnce(target)
        && whole.isReadOnce(target)
        && compute.operands().stream().allMatch(whole::isWrittenOnce)) {
      movable.put(target, compute);
    }
  }

  private Compute both(Register target, Register known, Register further) {
    Compute source = movable.get(further);
    if (source == null) {
      return new Compute(target, Opcode.AND, List.of(known, further));
    }
    if (source.opcode().compares()) {
      return new Compute(target, source.opcode(), Lists.concat(source.operands(), List.of(known)));
    }
    var partly = new Register(target.shape());
    out.add(both(partly, known, source.operands().getFirst()));
    return both(target, partly, source.operands().getLast());
  }
}
