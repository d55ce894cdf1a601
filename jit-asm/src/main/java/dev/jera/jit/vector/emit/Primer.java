package dev.jera.jit.vector.emit;

import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.emit.Scalars;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.Definition;
import dev.jera.jit.vector.machine.Instruction.Load;
import dev.jera.jit.vector.machine.Instruction.Pattern;
import dev.jera.jit.vector.machine.Instruction.Permute;
import dev.jera.jit.vector.machine.Instruction.Seed;
import dev.jera.jit.vector.machine.Instruction.Shift;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Runs each kind of operation that a leaf has, on zeros in memory of its own. The Vector API links
 * call sites and fills caches on first use, and C2 cannot compile through what has not been linked.
 */
final class Primer {
  private static final int WIDEST_VECTOR = 64;

  /** The JDK's scalar accessors are inlined only once they have a profile of their own. */
  private static final int SCALAR_ROUNDS = 500;

  private static final MemorySegment MEMORY = Arena.ofAuto().allocate(WIDEST_VECTOR, WIDEST_VECTOR);

  private final Assembly assembly;
  private final MethodBuilder<LongConsumer> method;
  private final VectorCalls calls;
  private final Set<List<?>> seen = new HashSet<>();
  private final Set<Primitive> accessed = EnumSet.noneOf(Primitive.class);

  Primer(Assembly assembly) {
    this.assembly = assembly;
    this.method = assembly.method("primer", LongConsumer.class);
    this.calls = new VectorCalls(method);
  }

  void definition(Definition definition) {
    Shape shape = definition.target().shape();
    switch (definition) {
      case Compute compute -> {
        List<Shape> from = Lists.map(compute.operands(), operand -> operand.shape());
        once(
            List.of(compute.opcode(), from, shape),
            () ->
                calls.compute(
                    compute.opcode(), from.getFirst(), shape, Lists.map(from, this::zero)));
      }
      case Shift shift ->
          once(
              List.of(shift.opcode(), shape),
              () -> calls.shift(shift.opcode(), shape, zero(shape), Expression.of(1)));
      case Permute permute ->
          once(
              List.of(Permute.class, shape),
              () -> calls.permute(shape, zero(shape), permute.sources()));
      case Broadcast _, Seed _, Pattern _ -> once(List.of(shape), () -> zero(shape));
      case Load _ -> once(List.of(Load.class, shape), () -> calls.load(shape, method.parameter(0)));
    }
  }

  void store(Shape shape) {
    once(List.of("store", shape), () -> calls.store(zero(shape), method.parameter(0)));
  }

  void summarise(Summary summary, Primitive type, Shape shape) {
    once(List.of(summary, shape), () -> VectorCalls.summarise(summary, type, zero(shape)));
  }

  void scalarAccess(Primitive type) {
    accessed.add(type);
  }

  /** Links everything, and gives what is to be repeated until the leaf is compiled. */
  Runnable run() {
    method.load().accept(MEMORY.address());
    MethodBuilder<LongConsumer> scalars = assembly.method("primer", LongConsumer.class);
    Expression address = scalars.parameter(0);
    accessed.forEach(
        type -> scalars.run(Scalars.store(type, address, Scalars.load(type, address))));
    LongConsumer access = scalars.load();
    return () -> {
      for (int round = 0; round < SCALAR_ROUNDS; round++) {
        access.accept(MEMORY.address());
      }
    };
  }

  private void once(List<?> key, Supplier<Expression> operation) {
    if (seen.add(key)) {
      method.run(operation.get());
    }
  }

  private Expression zero(Shape shape) {
    Constant zero = new Constant(shape.isMask() ? Primitive.BOOL : shape.element(), 0);
    return calls.exactly(shape, calls.broadcast(shape, Scalars.literal(zero)));
  }
}
