package dev.jera.jit.vector.widen;

import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Loads and stores an element for every lane, side by side from a uniform index on. */
final class Contiguous {
  private final State state;
  private final Registers registers;

  Contiguous(State state) {
    this.state = state;
    this.registers = state.registers;
  }

  Wide load(Pointer pointer, Term index) {
    return load(pointer, index, 1);
  }

  /** Takes every so many elements, and reads nothing beyond the last. */
  Wide load(Pointer pointer, Term index, int step) {
    Shape shape = registers.shape(pointer.element());
    Wide loaded =
        registers.parts(shape, part -> sift(pointer, index, part * shape.lanes() * step, step));
    if (pointer.element() != Primitive.BOOL) {
      return loaded;
    }
    return state.shuffles.toMask(
        state.shuffles.convert(loaded, Opcode.CONVERT, state.maskShape().integers().element()));
  }

  private Register sift(Pointer pointer, Term index, int first, int step) {
    Shape shape = registers.shape(pointer.element());
    int lanes = shape.lanes();
    IntUnaryOperator start = source -> Math.min(source * lanes, (lanes - 1) * (step - 1));
    List<Register> sources =
        Lists.tabulate(
            (lanes - 1) * step / lanes + 1,
            source -> {
              int bytes = (first + start.applyAsInt(source)) * shape.element().bytes();
              return registers.define(
                  shape, target -> new Instruction.Load(target, pointer, index, bytes));
            });
    return state.shuffles.gather(
        sources,
        lane -> {
          int source = lane * step / lanes;
          return source * lanes + lane * step - start.applyAsInt(source);
        });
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
  Term sharePage(Pointer pointer, Term index, int step) {
    var offset = new Local("offset", Primitive.I64);
    registers.emit(new Instruction.PageOffset(offset, pointer, index));
    long bytes = ((registers.lanes() - 1L) * step + 1) * pointer.element().bytes();
    Term end = Terms.add(offset, Terms.literal(bytes - 1));
    return Terms.equal(
        Terms.apply(Operator.AND, end, Terms.literal(Instruction.PageOffset.PAGE)), Terms.ZERO);
  }
}
