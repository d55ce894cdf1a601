package dev.jera.jit.vector.emit;

import static dev.jera.jit.bytecode.Expression.call;
import static dev.jera.jit.bytecode.Expression.field;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.emit.Scalars;
import dev.jera.jit.execute.Memory;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The call of the Vector API for each operation. Species and operators are always constants. */
final class VectorCalls {
  private final MethodBuilder<?> method;
  private final Map<List<?>, Object> constants = new HashMap<>();

  VectorCalls(MethodBuilder<?> method) {
    this.method = method;
  }

  Expression compute(Opcode opcode, Shape from, Shape to, List<Expression> operands) {
    Expression first = operands.getFirst();
    List<Expression> others = Lists.drop(operands, 1);
    return switch (opcode) {
      case AND, OR, XOR, NOT ->
          from.isMask()
              ? first.invoke(opcode.name().toLowerCase(Locale.ROOT), array(others))
              : operate("lanewise", opcode, first, others);
      case NEG,
          ABS,
          SQRT,
          BIT_COUNT,
          LEADING_ZEROS_COUNT,
          TRAILING_ZEROS_COUNT,
          ADD,
          SUB,
          MUL,
          DIV,
          MIN,
          MAX,
          UMIN,
          UMAX,
          LSHL,
          ASHR,
          LSHR,
          FMA ->
          operate("lanewise", opcode, first, others);
      case EQ, NE, LT, LE, ULT, ULE -> operate("compare", opcode, first, others);
      case MOVE -> first;
      case BLEND -> first.invoke("blend", array(others));
      case CONVERT -> convert("", from, to, first);
      case ZERO_EXTEND -> convert("ZERO_EXTEND_", from, to, first);
      case REINTERPRET -> first.invoke("reinterpretShape", species(to), Expression.of(0));
      case MASK_CAST -> first.invoke("cast", species(to));
    };
  }

  Expression shift(Opcode opcode, Shape shape, Expression vector, Expression count) {
    return operate("lanewise", opcode, vector, List.of(count.cast(laneType(shape))));
  }

  Expression permute(Shape shape, Expression vector, List<Integer> sources) {
    int[] indices = sources.stream().mapToInt(Integer::intValue).toArray();
    var shuffle =
        (VectorShuffle<?>)
            constants.computeIfAbsent(
                List.of(shape, sources), _ -> Species.of(shape).shuffleFromValues(indices));
    return vector.invoke("rearrange", method.constant(VectorShuffle.class, shuffle));
  }

  Expression broadcast(Shape shape, Expression value) {
    return shape.isMask()
        ? species(shape).invoke("maskAll", value)
        : call(Species.publicType(shape), "broadcast", species(shape), value.cast(laneType(shape)));
  }

  Expression pattern(Shape shape, List<Long> lanes) {
    return method
        .constant(
            Object.class,
            constants.computeIfAbsent(List.of(shape, lanes), _ -> Species.constant(shape, lanes)))
        .cast(Species.publicType(shape));
  }

  Expression load(Shape shape, Expression address) {
    return call(
        Species.publicType(shape), "fromMemorySegment", species(shape), memory(), address, order());
  }

  Expression store(Expression vector, Expression address) {
    return vector.invoke("intoMemorySegment", memory(), address, order());
  }

  static Expression summarise(Summary summary, Primitive type, Expression operand) {
    return switch (summary) {
      case ANY -> operand.invoke("anyTrue");
      case ALL -> operand.invoke("allTrue");
      case BITS -> operand.invoke("toLong");
      case FIRST_LANE -> {
        Expression lane = operand.invoke("lane", Expression.of(0));
        yield type.bytes() < Integer.BYTES ? Scalars.fromBits(type, lane) : lane;
      }
    };
  }

  /**
   * Tells C2 the class of a vector. Where paths meet, and after a call that it inlines late, it
   * knows only the public one, and without a profile it would call virtually and so box.
   */
  Expression exactly(Shape shape, Expression vector) {
    return method
        .constant(Class.class, Species.exactType(shape))
        .invoke("cast", vector)
        .cast(shape.isMask() ? VectorMask.class : Species.publicType(shape));
  }

  private Expression convert(String prefix, Shape from, Shape to, Expression vector) {
    Expression conversion = field(VectorOperators.class, prefix + letter(from) + "2" + letter(to));
    return vector.invoke("convertShape", conversion, species(to), Expression.of(0));
  }

  private static char letter(Shape shape) {
    return Character.toUpperCase(laneType(shape).getName().charAt(0));
  }

  private static Expression operate(
      String name, Opcode opcode, Expression first, List<Expression> others) {
    Expression operator = field(VectorOperators.class, opcode.name());
    return first.invoke(name, array(Lists.concat(List.of(operator), others)));
  }

  private Expression species(Shape shape) {
    return method.constant(VectorSpecies.class, Species.of(shape));
  }

  private static Class<?> laneType(Shape shape) {
    return Species.laneType(shape.element());
  }

  private static Expression memory() {
    return field(Memory.class, "ALL");
  }

  private Expression order() {
    return method.constant(ByteOrder.class, ByteOrder.nativeOrder());
  }

  private static Expression[] array(List<Expression> expressions) {
    return expressions.toArray(new Expression[0]);
  }
}
