package dev.jera.jit.vector.emit;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.incubator.vector.VectorShuffle;

/** How one method spells each operation on vectors. */
abstract sealed class VectorCalls permits ApiCalls, IntrinsicCalls {
  final MethodBuilder<?> method;
  private final Map<List<?>, Object> constants = new HashMap<>();

  VectorCalls(MethodBuilder<?> method) {
    this.method = method;
  }

  /** The type of a register's variable. */
  abstract Class<?> type(Register register);

  /** The result of an operation, ready for that variable. */
  abstract Expression fit(Register target, Expression result);

  abstract Expression compute(Opcode opcode, Shape from, Shape to, List<Expression> operands);

  abstract Expression shift(Opcode opcode, Shape shape, Expression vector, Expression count);

  abstract Expression permute(Shape shape, Expression vector, Expression shuffle);

  abstract Expression broadcast(Shape shape, Expression value);

  abstract Expression load(Shape shape, Expression address);

  abstract Expression store(Shape shape, Expression vector, Expression address);

  /** A {@code boolean}, or bits in a {@code long}. */
  abstract Expression summarise(Summary summary, Shape shape, Expression operand);

  final Expression pattern(Shape shape, List<Long> lanes) {
    return method
        .constant(
            Object.class,
            constants.computeIfAbsent(List.of(shape, lanes), _ -> Species.constant(shape, lanes)))
        .cast(Species.publicType(shape));
  }

  final Expression shuffle(Shape shape, List<Integer> sources) {
    int[] indices = sources.stream().mapToInt(Integer::intValue).toArray();
    var shuffle =
        (VectorShuffle<?>)
            constants.computeIfAbsent(
                List.of(shape, sources), _ -> Species.of(shape).shuffleFromValues(indices));
    return method.constant(VectorShuffle.class, shuffle);
  }

  /** Tells C2 the class of a vector, which it does not know where paths have met. */
  final Expression exactly(Shape shape, Expression vector) {
    return vector.exactly(kind(Species.exactType(shape)));
  }

  final Expression kind(Class<?> type) {
    return method.constant(Class.class, type);
  }
}
