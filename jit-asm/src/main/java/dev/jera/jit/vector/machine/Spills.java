package dev.jera.jit.vector.machine;

import dev.jera.imp.Terms;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.Load;
import dev.jera.jit.vector.machine.Instruction.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps registers in the frame, each always in the same place. A mask becomes ones and zeros. */
final class Spills {
  private final Frame frame;
  private final Map<Register, Frame.Place> places = new HashMap<>();

  Spills(Frame frame) {
    this.frame = frame;
  }

  void restore(Register register, List<Instruction> body) {
    Frame.Place place = place(register);
    Register loaded =
        register.shape().isMask() ? new Register(register.shape().vector()) : register;
    body.add(new Load(loaded, place.pointer(), Terms.literal(place.index()), 0));
    if (register.shape().isMask()) {
      body.add(new Compute(register, Opcode.LT, List.of(splat(register, 0, body), loaded)));
    }
  }

  void save(Register register, List<Instruction> body) {
    Frame.Place place = place(register);
    Register saved = register;
    if (register.shape().isMask()) {
      saved = new Register(register.shape().vector());
      List<Register> operands =
          List.of(splat(register, 0, body), splat(register, 1, body), register);
      body.add(new Compute(saved, Opcode.BLEND, operands));
    }
    body.add(new Store(saved, place.pointer(), Terms.literal(place.index()), 0));
  }

  private static Register splat(Register like, long value, List<Instruction> body) {
    var target = new Register(like.shape().vector());
    body.add(new Broadcast(target, Terms.literal(like.shape().element(), value)));
    return target;
  }

  private Frame.Place place(Register register) {
    Shape shape = register.shape();
    return places.computeIfAbsent(register, _ -> frame.reserve(shape.element(), shape.lanes()));
  }
}
