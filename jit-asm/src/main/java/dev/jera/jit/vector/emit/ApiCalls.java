package dev.jera.jit.vector.emit;

import static dev.jera.jit.bytecode.Expression.call;
import static dev.jera.jit.bytecode.Expression.field;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.emit.Scalars;
import dev.jera.jit.execute.Memory;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.util.Lists;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The call of the Vector API for each operation. Species and operators are always constants. */
final class ApiCalls extends VectorCalls {
  ApiCalls(MethodBuilder<?> method) {
    super(method);
  }

  @Override
  Class<?> type(Register register) {
    return Species.publicType(register.shape());
  }

  /** The API's results have only a public class, on which C2 would call virtually and so box. */
  @Override
  Expression fit(Register target, Expression result) {
    return exactly(target.shape(), result).cast(type(target));
  }

  @Override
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

  @Override
  Expression shift(Opcode opcode, Shape shape, Expression vector, Expression count) {
    return operate("lanewise", opcode, vector, List.of(count.cast(laneType(shape))));
  }

  @Override
  Expression permute(Shape shape, Expression vector, Expression shuffle) {
    return vector.invoke("rearrange", shuffle);
  }

  @Override
  Expression broadcast(Shape shape, Expression value) {
    return shape.isMask()
        ? species(shape).invoke("maskAll", value)
        : call(Species.publicType(shape), "broadcast", species(shape), value.cast(laneType(shape)));
  }

  @Override
  Expression load(Shape shape, Expression address) {
    return call(
        Species.publicType(shape), "fromMemorySegment", species(shape), memory(), address, order());
  }

  @Override
  Expression store(Shape shape, Expression vector, Expression address) {
    return vector.invoke("intoMemorySegment", memory(), address, order());
  }

  @Override
  Expression summarise(Summary summary, Shape shape, Expression operand) {
    return switch (summary) {
      case ANY -> operand.invoke("anyTrue");
      case ALL -> operand.invoke("allTrue");
      case BITS -> operand.invoke("toLong");
      case FIRST_LANE ->
          Scalars.toBits(shape.element(), operand.invoke("lane", Expression.of(0)))
              .cast(long.class);
    };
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
