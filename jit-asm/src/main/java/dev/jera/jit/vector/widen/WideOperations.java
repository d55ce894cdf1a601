package dev.jera.jit.vector.widen;

import dev.jera.imp.Term;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/** The instructions for each operator that {@code Expansions} leaves. */
final class WideOperations {
  private final Registers registers;
  private final Shuffles shuffles;

  WideOperations(Registers registers, Shuffles shuffles) {
    this.registers = registers;
    this.shuffles = shuffles;
  }

  /** The type is that of the typed operand. */
  Wide apply(Operator operator, Primitive type, Primitive result, List<Wide> operands) {
    Wide a = operands.getFirst();
    Wide b = operands.getLast();
    Shape shape = a.shape();
    return switch (operator) {
      case SELECT -> blend(a, operands.get(1), b);
      case AND, OR, XOR ->
          registers.map(
              shape, opcode(operator, type), a, shape.isMask() ? shuffles.fit(b, shape) : b);
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL ->
          registers.map(shape.mask(), opcode(operator, type), a, b);
      case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS ->
          shuffles.convert(registers.map(shape, opcode(operator, type), a), Opcode.CONVERT, result);
      case CONVERT, TRUNCATE -> {
        boolean extendsByZero = type.isUnsigned() && result.bytes() > type.bytes();
        yield shuffles.convert(a, extendsByZero ? Opcode.ZERO_EXTEND : Opcode.CONVERT, result);
      }
      case REINTERPRET ->
          shape.equals(registers.shape(result))
              ? a
              : registers.map(registers.shape(result), Opcode.REINTERPRET, a);
      default -> registers.map(shape, opcode(operator, type), operands.toArray(new Wide[0]));
    };
  }

  /** Shifts all lanes by the same count. */
  Wide shift(Operator operator, Primitive type, Wide value, Term count) {
    Opcode opcode = opcode(operator, type);
    return registers.parts(
        value.shape(),
        i ->
            registers.define(
                value.shape(),
                target -> new Instruction.Shift(target, opcode, value.parts().get(i), count)));
  }

  Wide blend(Wide mask, Wide then, Wide otherwise) {
    Shape shape = otherwise.shape();
    if (shape.isMask()) {
      return or(and(shuffles.fit(then, shape), mask), and(otherwise, not(mask)));
    }
    return registers.map(shape, Opcode.BLEND, otherwise, then, shuffles.fit(mask, shape));
  }

  /** In the shape of the first. */
  Wide and(Wide a, Wide b) {
    return registers.map(a.shape(), Opcode.AND, a, shuffles.fit(b, a.shape()));
  }

  Wide or(Wide a, Wide b) {
    return registers.map(a.shape(), Opcode.OR, a, shuffles.fit(b, a.shape()));
  }

  Wide not(Wide mask) {
    return registers.map(mask.shape(), Opcode.NOT, mask);
  }

  private static Opcode opcode(Operator operator, Primitive type) {
    boolean unsigned = type.isUnsigned();
    return switch (operator) {
      case ADD -> Opcode.ADD;
      case SUBTRACT -> Opcode.SUB;
      case MULTIPLY -> Opcode.MUL;
      case DIVIDE -> Opcode.DIV;
      case NEGATE -> Opcode.NEG;
      case ABS -> Opcode.ABS;
      case MIN -> unsigned ? Opcode.UMIN : Opcode.MIN;
      case MAX -> unsigned ? Opcode.UMAX : Opcode.MAX;
      case FMA -> Opcode.FMA;
      case SQRT -> Opcode.SQRT;
      case AND -> Opcode.AND;
      case OR -> Opcode.OR;
      case XOR -> Opcode.XOR;
      case NOT -> Opcode.NOT;
      case SHIFT_LEFT -> Opcode.LSHL;
      case SHIFT_RIGHT -> unsigned ? Opcode.LSHR : Opcode.ASHR;
      case POPULATION_COUNT -> Opcode.BIT_COUNT;
      case LEADING_ZEROS -> Opcode.LEADING_ZEROS_COUNT;
      case TRAILING_ZEROS -> Opcode.TRAILING_ZEROS_COUNT;
      case EQUAL -> Opcode.EQ;
      case NOT_EQUAL -> Opcode.NE;
      case LESS -> unsigned ? Opcode.ULT : Opcode.LT;
      case LESS_OR_EQUAL -> unsigned ? Opcode.ULE : Opcode.LE;
      default -> throw new IllegalArgumentException(operator + " was not expanded");
    };
  }
}
