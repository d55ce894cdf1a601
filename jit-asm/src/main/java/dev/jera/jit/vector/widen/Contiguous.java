package dev.jera.jit.vector.widen;

import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;

/** Loads and stores an element for every lane, side by side from a uniform index on. */
final class Contiguous {
  private final State state;
  private final Registers registers;

  Contiguous(State state) {
    this.state = state;
    this.registers = state.registers;
  }

  Wide load(Pointer pointer, Term index) {
    Shape shape = registers.shape(pointer.element());
    Wide loaded =
        registers.parts(
            shape,
            part ->
                registers.define(
                    shape,
                    target -> new Instruction.Load(target, pointer, index, part * shape.bytes())));
    if (pointer.element() != Primitive.BOOL) {
      return loaded;
    }
    return state.shuffles.toMask(
        state.shuffles.convert(loaded, Opcode.CONVERT, state.maskShape().integers().element()));
  }

  void store(Pointer pointer, Term index, Wide value) {
    Wide stored =
        value.shape().isMask()
            ? state.shuffles.convert(state.shuffles.toVector(value), Opcode.CONVERT, Primitive.I8)
            : value;
    for (int part = 0; part < stored.parts().size(); part++) {
      registers.emit(
          new Instruction.Store(
              stored.parts().get(part), pointer, index, part * stored.shape().bytes()));
    }
  }

  /**
   * Whether all the elements lie in one page. If any one of them may be read, reading the others
   * then cannot fault.
   */
  Term sharePage(Pointer pointer, Term index) {
    var offset = new Local("offset", Primitive.I64);
    registers.emit(new Instruction.PageOffset(offset, pointer, index));
    long bytes = (long) registers.lanes() * pointer.element().bytes();
    Term end = Terms.add(offset, Terms.literal(bytes - 1));
    return Terms.equal(
        Terms.apply(Operator.AND, end, Terms.literal(Instruction.PageOffset.PAGE)), Terms.ZERO);
  }
}
