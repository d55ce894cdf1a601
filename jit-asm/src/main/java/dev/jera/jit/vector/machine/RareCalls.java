package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Puts away, around a call on the slow path of an innermost loop, what the loop has computed and
 * still needs. Left to itself C2 sends those registers through the stack on the fast path too.
 */
final class RareCalls {
  /** Beyond this the registers would not all be free anyway, and the code grows. */
  private static final int MOST_SAVED = 24;

  private RareCalls() {}

  static List<Instruction> isolate(List<Instruction> body, List<Register> carried, Spills spills) {
    List<Instruction> isolated = new ArrayList<>(body);
    int saved = 0;
    for (int at = 0; at < body.size(); at++) {
      if (body.get(at) instanceof If branch && branch.rarelyFails()) {
        List<Instruction> slow = branch.otherwise();
        int call = Lists.map(slow, RareCalls::isCall).indexOf(true);
        if (call < 0 || slow.getLast() instanceof Instruction.Unreachable) {
          continue;
        }
        var before = new Footprint(Lists.concat(body.subList(0, at), slow.subList(0, call)));
        var after = new Footprint(Lists.concat(Lists.drop(slow, call), Lists.drop(body, at + 1)));
        Set<Register> live = new LinkedHashSet<>(Lists.filter(carried, one -> !after.settles(one)));
        for (Register register : Footprint.only(Register.class, after.exposed())) {
          if (carried.contains(register)
              || (before.settles(register) && !isConstant(register, body))) {
            live.add(register);
          }
        }
        // Restoring a mask for floats makes its paths meet, and C2 would box it there.
        live.removeIf(one -> one.shape().isMask() && one.shape().element().isFloat());
        List<Instruction> around = new ArrayList<>(slow.subList(0, call));
        live.forEach(register -> spills.save(register, around));
        around.add(slow.get(call));
        live.forEach(register -> spills.restore(register, around));
        around.addAll(Lists.drop(slow, call + 1));
        isolated.set(at, new If(branch.condition(), true, branch.then(), around));
        saved += live.size();
      }
    }
    return saved > MOST_SAVED ? body : isolated;
  }

  private static boolean isCall(Instruction instruction) {
    return instruction instanceof Instruction.Scalar(Code.Call _);
  }

  private static boolean isConstant(Register register, List<Instruction> body) {
    return body.stream()
        .anyMatch(
            one ->
                one instanceof Instruction.Definition definition
                    && definition.target().equals(register)
                    && definition.isConstant());
  }
}
