package dev.jera.jit.vector.widen;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Library;
import dev.jera.jit.vector.reshape.Renaming;
import dev.jera.loops.Parts;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs plain loads and stores lane by lane within the leaf. A call would send every vector that is
 * in use to the stack and back, which costs more than the accesses do.
 */
final class InlineLanes {
  private static final int MOST_STATEMENTS = 40;

  private final State state;
  private final Registers registers;
  private final Library library;

  InlineLanes(State state, Library library) {
    this.state = state;
    this.registers = state.registers;
    this.library = library;
  }

  /** Whether C2 makes straight code of the statements without a profile. */
  static boolean suit(List<Code> body) {
    return body.size() <= MOST_STATEMENTS && body.stream().allMatch(InlineLanes::isPlain);
  }

  private static boolean isPlain(Code code) {
    return switch (code) {
      case Code.Assign assign -> isPlain(assign.value());
      case Code.Store store -> isPlain(store.index()) && isPlain(store.value());
      case Code.Check check -> isPlain(check.condition());
      default -> false;
    };
  }

  private static boolean isPlain(Term term) {
    return Parts.everywhere(
        term,
        part ->
            !(part instanceof Term.Apply apply)
                || (!apply.operator().isPartial(apply.type())
                    && apply.operands().stream().noneMatch(operand -> operand.type().isFloat())));
  }

  void emit(LaneByLane.Turn turn) {
    var code = new CodeBuilder();
    if (state.running().isEmpty()) {
      var number = new Local("turn", Primitive.I32);
      Term turns = Terms.literal(Primitive.I32, registers.lanes());
      Term lane = Terms.convert(Primitive.I64, number);
      List<Code> body = code.block(() -> turn.write(code, lane));
      registers.emit(new Instruction.EachLane(number, turns, instructions(body, Set.of())));
      return;
    }
    var left = new Local("left", Primitive.I64);
    registers.scalar(new Code.Assign(left, registers.bits(state.running().orElseThrow())));
    List<Code> body = code.block(() -> turn.write(code, LaneByLane.takeLowest(code, left)));
    var loop =
        new Instruction.EachLane(
            new Local("turn", Primitive.I32),
            Terms.apply(Operator.POPULATION_COUNT, left),
            instructions(body, Set.of(left)));
    registers.guard(
        Terms.apply(Operator.NOT_EQUAL, left, Terms.ZERO), () -> registers.emit(loop), () -> {});
  }

  /** What the statements assign gets new names, apart from what passes from turn to turn. */
  private List<Instruction> instructions(List<Code> body, Set<Slot> carried) {
    Set<Slot> own = new HashSet<>(Usage.of(body).written());
    own.removeAll(carried);
    return Lists.map(new Renaming(own).block(body), this::instruction);
  }

  private Instruction instruction(Code code) {
    if (!(code instanceof Code.Check check)) {
      return new Instruction.Scalar(code);
    }
    var report = new Instruction.Scalar(library.outline(List.of(check), List.of()));
    return new Instruction.If(
        check.condition(), true, List.of(), List.of(report, new Instruction.Unreachable()));
  }
}
