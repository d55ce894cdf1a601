package dev.jera.jit.vector.widen;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.analysis.Expansions;
import dev.jera.jit.vector.analysis.Expansions.Expansion;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Library;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Computes terms in all lanes, and stores them. */
final class Values {
  final LaneByLane laneByLane;

  private final State state;
  private final Variation variation;
  private final Registers registers;
  private final Contiguous memory;
  private final Expansions expansions;

  /** Elements that lie side by side, from the lowest index on, if the condition holds. */
  private record Run(Term condition, Term lowest, boolean reversed) {}

  Values(State state, Library library) {
    this.state = state;
    this.variation = state.variation;
    this.registers = state.registers;
    this.memory = new Contiguous(state);
    this.laneByLane = new LaneByLane(state, library, memory);
    this.expansions = new Expansions(variation, registers.vectorBytes(), this::pin);
  }

  Wide of(Term term) {
    Spread spread = variation.of(term);
    if (spread.isUniform()) {
      return broadcast(state.shape(term.type()), term);
    }
    if (variation.isPattern(term)) {
      return pattern(state.shape(term.type()), term);
    }
    if (spread.isLinear()) {
      return linear(variation.firstLane(term), state.stride(term));
    }
    return switch (term) {
      case Local local -> state.vector(local);
      case Term.Load load -> load(load.pointer(), load.index());
      case Term.Apply apply -> apply(apply);
      case Term.Literal _, Term.Query _ -> throw new IllegalStateException(term + " is uniform");
    };
  }

  /** A {@code bool} as a mask for vectors of the shape. */
  Wide mask(Term term, Shape shape) {
    if (variation.of(term).isUniform()) {
      return broadcast(shape.mask(), term);
    }
    return variation.isPattern(term)
        ? pattern(shape.mask(), term)
        : state.shuffles.fit(of(term), shape);
  }

  /** Whether a {@code bool} holds in all running lanes. */
  Term holds(Term condition) {
    return variation.of(condition).isUniform() ? condition : state.holds(of(condition));
  }

  /** The value in one lane of a term that depends on nothing but the lane's number. */
  Constant inLane(Term term, int lane) {
    if (term instanceof Term.Apply(Operator operator, Primitive type, List<Term> operands)) {
      return Arithmetic.apply(
          operator, type, Lists.map(operands, operand -> inLane(operand, lane)));
    }
    return term instanceof Term.Literal(Constant value) ? value : new Constant(Primitive.I64, lane);
  }

  void store(Pointer pointer, Term position, Term stored) {
    Term index = pin(position);
    Term value = pin(stored);
    List<Code> scatter = List.of(new Code.Store(pointer, index, value));
    Optional<Run> found = run(index);
    if (found.isEmpty()) {
      laneByLane.runOften(scatter, List.of());
      return;
    }
    Run run = found.orElseThrow();
    Optional<Wide> running = state.running();
    if (running.isPresent() && isOwn(pointer, index)) {
      Wide old = memory.load(pointer, run.lowest());
      memory.store(
          pointer, run.lowest(), state.operations.blend(running.orElseThrow(), of(value), old));
      return;
    }
    registers.guard(
        Terms.and(run.condition(), running.map(registers::all).orElse(Terms.TRUE)),
        () -> memory.store(pointer, run.lowest(), orient(run, of(value))),
        () -> laneByLane.run(scatter, List.of()));
  }

  private Wide load(Pointer pointer, Term position) {
    Term index = pin(position);
    Term gather = new Term.Load(pointer, index);
    Spread spread = variation.of(index);
    int step = spread.isClose() ? (int) spread.step() : 1;
    Optional<Run> found =
        spread.isClose()
            ? Optional.of(new Run(Terms.TRUE, variation.firstLane(index), false))
            : run(index);
    if (found.isEmpty()) {
      return laneByLane.computeOften(gather);
    }
    Run run = found.orElseThrow();
    Term safe =
        state.running().isEmpty() || isOwn(pointer, index)
            ? Terms.TRUE
            : memory.sharePage(pointer, run.lowest(), step);
    return guarded(
        Terms.and(run.condition(), safe),
        () -> orient(run, memory.load(pointer, run.lowest(), step)),
        gather);
  }

  private Optional<Run> run(Term index) {
    Spread spread = variation.of(index);
    if (spread.isContiguous()) {
      boolean reversed = spread.step() < 0;
      Term lowest =
          Terms.subtract(
              variation.firstLane(index), Terms.literal(reversed ? registers.lanes() - 1 : 0));
      return Optional.of(new Run(Terms.TRUE, lowest, reversed));
    }
    if (!spread.equals(Spread.NEARLY_CONSECUTIVE)) {
      return Optional.empty();
    }
    Wide indices = of(index);
    Term first = registers.summarise(Primitive.I64, Summary.FIRST_LANE, indices.parts().getFirst());
    Wide same = registers.map(indices.shape().mask(), Opcode.EQ, indices, linear(first, Terms.ONE));
    return Optional.of(new Run(registers.all(same), first, false));
  }

  private boolean isOwn(Pointer pointer, Term index) {
    return state.code.own().contains(pointer) && variation.of(index).equals(Spread.CONSECUTIVE);
  }

  private Wide orient(Run run, Wide value) {
    return run.reversed()
        ? state.shuffles.shuffle(value, lane -> registers.lanes() - 1 - lane)
        : value;
  }

  private Wide apply(Term.Apply original) {
    Operator operator = original.operator();
    var term = new Term.Apply(operator, original.type(), Lists.map(original.operands(), this::pin));
    Optional<Expansion> found = expansions.of(term);
    if (found.isPresent()) {
      Expansion expansion = found.orElseThrow();
      return guarded(holds(expansion.guard()), () -> of(expansion.term()), term);
    }
    List<Term> operands = term.operands();
    Primitive type = operands.get(operator.typedOperand()).type();
    Term last = operands.getLast();
    if ((operator == Operator.SHIFT_LEFT || operator == Operator.SHIFT_RIGHT)
        && variation.of(last).isUniform()) {
      return state.operations.shift(
          operator, type, of(operands.getFirst()), Terms.convert(Primitive.I32, last));
    }
    if (type == Primitive.BOOL && operands.size() == 2) {
      // The operand that is already a mask decides the shape.
      boolean swap =
          variation.of(operands.getFirst()).isLinear() || variation.isPattern(operands.getFirst());
      Wide first = of(swap ? last : operands.getFirst());
      return state.operations.apply(
          operator,
          type,
          type,
          List.of(first, mask(swap ? operands.getFirst() : last, first.shape())));
    }
    if (operator == Operator.SELECT) {
      return state.operations.blend(
          mask(operands.getFirst(), registers.shape(type)), of(operands.get(1)), of(last));
    }
    return state.operations.apply(operator, type, term.type(), Lists.map(operands, this::of));
  }

  private Wide guarded(Term condition, Supplier<Wide> fast, Term slow) {
    if (condition.equals(Terms.FALSE)) {
      return laneByLane.compute(slow);
    }
    return condition.equals(Terms.TRUE)
        ? fast.get()
        : registers.choose(
            condition,
            () -> state.settled(fast.get()),
            () -> state.settled(laneByLane.compute(slow)));
  }

  /** A term for the value as it is now, whatever is assigned later. */
  Term freeze(Term term) {
    if (variation.of(term).isUniform()) {
      return registers.let(term);
    }
    Local local = variation.temporary(term.type(), Spread.VARYING);
    state.set(local, of(term));
    return local;
  }

  /** Computes a varying term now, and gives a local that stands for it. */
  private Term pin(Term term) {
    Spread spread = variation.of(term);
    if (spread.isLinear() || term instanceof Local || variation.isPattern(term)) {
      return term;
    }
    Local local = variation.temporary(term.type(), spread);
    state.set(local, of(term));
    return local;
  }

  private Wide linear(Term first, Term stride) {
    Shape shape = registers.shape(first.type());
    Wide steps =
        stride instanceof Term.Literal(Constant step)
            ? registers.widePattern(shape, lane -> lane * step.bits())
            : registers.map(
                shape,
                Opcode.MUL,
                registers.widePattern(shape, lane -> (long) lane),
                broadcast(shape, stride));
    return registers.map(shape, Opcode.ADD, broadcast(shape, first), steps);
  }

  private Wide pattern(Shape shape, Term term) {
    return registers.widePattern(shape, lane -> inLane(term, lane).bits());
  }

  private Wide broadcast(Shape shape, Term term) {
    return registers.broadcast(shape, term, isStable(term));
  }

  private boolean isStable(Term term) {
    return switch (term) {
      case Local local -> !variation.extents().isMutable(local);
      case Term.Literal _, Term.Query _ -> true;
      case Term.Load _ -> false;
      case Term.Apply apply -> apply.operands().stream().allMatch(this::isStable);
    };
  }
}
