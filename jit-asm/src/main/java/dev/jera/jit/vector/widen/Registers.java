package dev.jera.jit.vector.widen;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Writes instructions on wide values into the innermost open block, each pure one only once. */
final class Registers {
  /** C2 has few operations on smaller vectors. */
  private static final int SMALLEST_BYTES = 16;

  private final int lanes;
  private final int vectorBytes;
  private final int mostLanes;
  private final Set<Register> homes = new HashSet<>();
  private final Map<List<?>, Register> known = new HashMap<>();
  private List<Runnable> learnt = new ArrayList<>();
  private List<Instruction> current = new ArrayList<>();

  Registers(int lanes, int vectorBytes, boolean isMostlyWide) {
    this.mostLanes = isMostlyWide ? Math.min(lanes, vectorBytes / Long.BYTES) : lanes;
    this.lanes = lanes;
    this.vectorBytes = vectorBytes;
  }

  int lanes() {
    return lanes;
  }

  int vectorBytes() {
    return vectorBytes;
  }

  /** The shape of the vectors that hold a type. */
  Shape shape(Primitive type) {
    int wanted = Math.min(lanes, Math.max(mostLanes, SMALLEST_BYTES / type.bytes()));
    return new Shape(Shape.elementOf(type), Math.min(wanted, vectorBytes / type.bytes()), false);
  }

  void emit(Instruction instruction) {
    current.add(instruction);
  }

  void scalar(Code code) {
    emit(new Instruction.Scalar(code));
  }

  /** The scalar value as it is now. */
  Term let(Term value) {
    if (value instanceof Term.Literal) {
      return value;
    }
    var local = new Local("scalar", value.type());
    scalar(new Code.Assign(local, value));
    return local;
  }

  /** The instructions that the action writes, kept out of the current block. */
  List<Instruction> block(Runnable action) {
    List<Instruction> outer = current;
    List<Runnable> outerLearnt = learnt;
    List<Instruction> inner = new ArrayList<>();
    current = inner;
    learnt = new ArrayList<>();
    action.run();
    learnt.forEach(Runnable::run);
    current = outer;
    learnt = outerLearnt;
    return inner;
  }

  /** Forgets something when the innermost open block is done. */
  void untilBlockEnds(Runnable forget) {
    learnt.add(forget);
  }

  void branch(Term condition, Runnable then, Runnable otherwise) {
    branch(condition, false, then, otherwise);
  }

  /** A branch whose second side is a slow path. */
  void guard(Term condition, Runnable fast, Runnable slow) {
    branch(condition, true, fast, slow);
  }

  private void branch(Term condition, boolean rarelyFails, Runnable then, Runnable otherwise) {
    if (condition instanceof Term.Literal) {
      (condition.equals(Terms.TRUE) ? then : otherwise).run();
    } else {
      emit(new Instruction.If(condition, rarelyFails, block(then), block(otherwise)));
    }
  }

  /** One of two values of the same shape. */
  Wide choose(Term condition, Supplier<Wide> likely, Supplier<Wide> otherwise) {
    List<Register> merged = new ArrayList<>();
    var result = new Wide(merged);
    guard(
        condition,
        () -> {
          Wide value = likely.get();
          merged.addAll(fresh(value.shape()).parts());
          move(result, value);
        },
        () -> move(result, otherwise.get()));
    return result;
  }

  /** One register for each part of a value of the shape. */
  Wide parts(Shape shape, IntFunction<Register> part) {
    return new Wide(Lists.tabulate(lanes / shape.lanes(), part));
  }

  Wide fresh(Shape shape) {
    return parts(shape, _ -> new Register(shape));
  }

  /** Registers that start with the value and may be assigned again. */
  Wide home(Wide value) {
    Wide home = fresh(value.shape());
    move(home, value);
    homes.addAll(home.parts());
    return home;
  }

  /** The value as it is now, whatever is assigned later. */
  Wide snapshot(Wide value) {
    return new Wide(
        Lists.map(
            value.parts(),
            part -> homes.contains(part) ? compute(part.shape(), Opcode.MOVE, part) : part));
  }

  void move(Wide target, Wide value) {
    Lists.pairwise(
        target.parts(),
        value.parts(),
        (Register to, Register from) -> emit(new Compute(to, Opcode.MOVE, List.of(from))));
  }

  Register compute(Shape shape, Opcode opcode, Register... operands) {
    List<Register> from = List.of(operands);
    Function<Register, Instruction> make = target -> new Compute(target, opcode, from);
    return Collections.disjoint(homes, from)
        ? once(shape, List.of(shape, opcode, from), make)
        : define(shape, make);
  }

  /** Applies an operation to corresponding parts. */
  Wide map(Shape shape, Opcode opcode, Wide... operands) {
    return parts(
        shape,
        i ->
            compute(
                shape,
                opcode,
                Lists.map(List.of(operands), operand -> operand.parts().get(i))
                    .toArray(new Register[0])));
  }

  /** A stable value is one that will be the same wherever the same term is met again. */
  Wide broadcast(Shape shape, Term value, boolean stable) {
    Function<Register, Instruction> make = target -> new Instruction.Broadcast(target, value);
    Register all = stable ? once(shape, List.of(shape, value), make) : define(shape, make);
    return parts(shape, _ -> all);
  }

  /** Computes from the value what later broadcasts of the local will be. */
  void broadcastAs(Local local, Term value) {
    Shape shape = shape(local.type());
    var _ = once(shape, List.of(shape, local), target -> new Instruction.Broadcast(target, value));
  }

  Wide splat(Shape shape, long value) {
    return broadcast(
        shape, Terms.literal(shape.isMask() ? Primitive.BOOL : shape.element(), value), true);
  }

  Register pattern(Shape shape, IntFunction<Long> lane) {
    List<Long> bits = Lists.tabulate(shape.lanes(), lane);
    return once(shape, List.of(shape, bits), target -> new Instruction.Pattern(target, bits));
  }

  /** A constant, given by the bits of each lane. */
  Wide widePattern(Shape shape, IntFunction<Long> lane) {
    return parts(shape, part -> pattern(shape, i -> lane.apply(part * shape.lanes() + i)));
  }

  Register permute(Register operand, IntFunction<Integer> source) {
    int count = operand.shape().lanes();
    List<Integer> sources = Lists.tabulate(count, lane -> Math.floorMod(source.apply(lane), count));
    if (sources.equals(Lists.tabulate(count, lane -> lane))) {
      return operand;
    }
    int group = Integer.BYTES / operand.shape().element().bytes();
    if (group > 1 && operand.shape().bytes() > SMALLEST_BYTES && movesWhole(group, sources)) {
      // AVX2 takes five instructions to move narrower lanes between a register's halves.
      Register words =
          compute(new Shape(Primitive.I32, count / group, false), Opcode.REINTERPRET, operand);
      return compute(
          operand.shape(),
          Opcode.REINTERPRET,
          permute(words, word -> sources.get(word * group) / group));
    }
    return define(operand.shape(), target -> new Instruction.Permute(target, operand, sources));
  }

  /** Whether each aligned group of so many lanes comes from another such, in order. */
  private static boolean movesWhole(int group, List<Integer> sources) {
    return IntStream.range(0, sources.size())
        .allMatch(
            lane ->
                sources.get(lane)
                    == sources.get(lane - lane % group) / group * group + lane % group);
  }

  Term any(Wide mask) {
    return summarise(Primitive.BOOL, Summary.ANY, join(Opcode.OR, mask));
  }

  Term all(Wide mask) {
    return summarise(Primitive.BOOL, Summary.ALL, join(Opcode.AND, mask));
  }

  /** An {@code i64} with a bit for each lane. */
  Term bits(Wide mask) {
    Term bits = Terms.ZERO;
    for (Register part : mask.parts().reversed()) {
      Term higher = Terms.apply(Operator.SHIFT_LEFT, bits, Terms.literal(part.shape().lanes()));
      bits = Terms.add(higher, summarise(Primitive.I64, Summary.BITS, part));
    }
    return let(bits);
  }

  Term summarise(Primitive type, Summary summary, Register operand) {
    var local = new Local("summary", type);
    emit(new Instruction.Summarise(local, summary, operand));
    return local;
  }

  Register define(Shape shape, Function<Register, Instruction> make) {
    var target = new Register(shape);
    emit(make.apply(target));
    return target;
  }

  private Register join(Opcode opcode, Wide mask) {
    return mask.parts().stream().reduce((a, b) -> compute(a.shape(), opcode, a, b)).orElseThrow();
  }

  private Register once(Shape shape, List<?> key, Function<Register, Instruction> make) {
    Register register = known.get(key);
    if (register == null) {
      register = define(shape, make);
      known.put(key, register);
      untilBlockEnds(() -> known.remove(key));
    }
    return register;
  }
}
