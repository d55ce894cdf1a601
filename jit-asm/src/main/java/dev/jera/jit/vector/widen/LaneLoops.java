package dev.jera.jit.vector.widen;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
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
import java.util.function.Consumer;

/** The loop over the running lanes, in a procedure of its own or within the leaf. */
final class LaneLoops {
  private static final int MOST_STATEMENTS = 40;

  private final State state;
  private final Registers registers;
  private final Library library;

  /** Writes the work of one lane. */
  interface Turn {
    void write(CodeBuilder code, Term lane);
  }

  LaneLoops(State state, Library library) {
    this.state = state;
    this.registers = state.registers;
    this.library = library;
  }

  /** Whether C2 makes straight code of the statements without a profile. */
  static boolean mayInline(List<Code> body) {
    return body.size() <= MOST_STATEMENTS && body.stream().allMatch(LaneLoops::isPlain);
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

  void call(Turn turn) {
    var code = new CodeBuilder();
    List<Code> all = code.block(() -> eachLane(code, lane -> turn.write(code, lane)));
    registers.scalar(library.outline(all, List.of()));
  }

  private void eachLane(CodeBuilder code, Consumer<Term> turn) {
    if (state.running().isEmpty()) {
      code.repeat(ZERO, literal(registers.lanes()), turn::accept);
      return;
    }
    Local left = code.local("left", registers.bits(state.running().orElseThrow()));
    code.repeatWhile(
        apply(Operator.NOT_EQUAL, left, ZERO), () -> turn.accept(takeLowest(code, left)));
  }

  /** Clears the lowest bit that is set, and gives its number. */
  private static Term takeLowest(CodeBuilder code, Local bits) {
    Local lowest = code.local("lane", convert(Primitive.I64, apply(Operator.TRAILING_ZEROS, bits)));
    code.assign(bits, apply(Operator.AND, bits, subtract(bits, ONE)));
    return lowest;
  }

  /**
   * For plain loads and stores. A call would send every vector that is in use to the stack and
   * back, which costs more than they do.
   */
  void inline(Turn turn) {
    var code = new CodeBuilder();
    if (state.running().isEmpty()) {
      var number = new Local("turn", Primitive.I32);
      Term turns = literal(Primitive.I32, registers.lanes());
      Term lane = convert(Primitive.I64, number);
      List<Code> body = code.block(() -> turn.write(code, lane));
      registers.emit(new Instruction.EachLane(number, turns, instructions(body, Set.of())));
      return;
    }
    var left = new Local("left", Primitive.I64);
    registers.scalar(new Code.Assign(left, registers.bits(state.running().orElseThrow())));
    List<Code> body = code.block(() -> turn.write(code, takeLowest(code, left)));
    var loop =
        new Instruction.EachLane(
            new Local("turn", Primitive.I32),
            apply(Operator.POPULATION_COUNT, left),
            instructions(body, Set.of(left)));
    registers.guard(apply(Operator.NOT_EQUAL, left, ZERO), () -> registers.emit(loop), () -> {});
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
