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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;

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
  private final Map<List<?>, Function<ApiCalls, Expression>> operations = new LinkedHashMap<>();
  private final Set<Primitive> accessed = EnumSet.noneOf(Primitive.class);

  Primer(Assembly assembly) {
    this.assembly = assembly;
  }

  void definition(Definition definition) {
    Shape shape = definition.target().shape();
    switch (definition) {
      case Compute compute -> {
        List<Shape> from = Lists.map(compute.operands(), operand -> operand.shape());
        once(
            List.of(compute.opcode(), from, shape),
            calls ->
                calls.compute(
                    compute.opcode(),
                    from.getFirst(),
                    shape,
                    Lists.map(from, each -> zero(calls, each))));
      }
      case Shift shift ->
          once(
              List.of(shift.opcode(), shape),
              calls -> calls.shift(shift.opcode(), shape, zero(calls, shape), Expression.of(1)));
      case Permute permute ->
          once(
              List.of(Permute.class, shape),
              calls ->
                  calls.permute(
                      shape, zero(calls, shape), calls.shuffle(shape, permute.sources())));
      case Broadcast _, Seed _, Pattern _ -> once(List.of(shape), calls -> zero(calls, shape));
      case Load _ ->
          once(
              List.of(Load.class, shape),
              calls -> calls.load(shape, Expression.of(MEMORY.address())));
    }
  }

  void store(Shape shape) {
    once(
        List.of("store", shape),
        calls -> calls.store(shape, zero(calls, shape), Expression.of(MEMORY.address())));
  }

  void summarise(Summary summary, Shape shape) {
    once(List.of(summary, shape), calls -> calls.summarise(summary, shape, zero(calls, shape)));
  }

  void scalarAccess(Primitive type) {
    accessed.add(type);
  }

  void link() {
    MethodBuilder<LongConsumer> method = assembly.method("primer", LongConsumer.class);
    var calls = new ApiCalls(method);
    operations.values().forEach(operation -> method.run(operation.apply(calls)));
    method.load().accept(MEMORY.address());
  }

  /** What is to be repeated until the leaf is compiled. */
  Runnable training() {
    if (accessed.isEmpty()) {
      return () -> {};
    }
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

  private void once(List<?> key, Function<ApiCalls, Expression> operation) {
    operations.putIfAbsent(key, operation);
  }

  private static Expression zero(ApiCalls calls, Shape shape) {
    Constant zero = new Constant(shape.isMask() ? Primitive.BOOL : shape.element(), 0);
    return calls.broadcast(shape, Scalars.literal(zero));
  }
}
