package dev.jera.jit.bytecode;

import dev.jera.jit.bytecode.Node.Operation;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Picks the JVM instruction that fits the types of an expression's operands. */
final class Instructions {
  /** In the order of the conversion opcodes, which run from {@code I2L} to {@code D2F}. */
  private static final List<Class<?>> STACK_TYPES =
      List.of(int.class, long.class, float.class, double.class);

  /** In the order of the operands of {@code NEWARRAY}. */
  private static final List<Class<?>> ELEMENT_TYPES =
      List.of(
          boolean.class,
          char.class,
          float.class,
          double.class,
          byte.class,
          short.class,
          int.class,
          long.class);

  private Instructions() {}

  static Expression literal(int value) {
    if (value >= -1 && value <= 5) {
      return plain(int.class, Opcodes.ICONST_0 + value);
    }
    if (value != (short) value) {
      return literal(int.class, value);
    }
    int push = value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH;
    return new Operation(int.class, List.of(), code -> code.visitIntInsn(push, value));
  }

  static Expression literal(Class<?> type, Object value) {
    return new Operation(type, List.of(), code -> code.visitLdcInsn(value));
  }

  /** What a variable of the type holds before it is set. */
  static int zero(Class<?> type) {
    return switch (STACK_TYPES.indexOf(onStack(type))) {
      case 0 -> Opcodes.ICONST_0;
      case 1 -> Opcodes.LCONST_0;
      case 2 -> Opcodes.FCONST_0;
      case 3 -> Opcodes.DCONST_0;
      default -> Opcodes.ACONST_NULL;
    };
  }

  static Expression binary(int forInt, Expression left, Expression right) {
    requireAlike(left, right);
    return operation(forInt, left, right);
  }

  static Expression operation(int forInt, Expression... operands) {
    Class<?> type = operands[0].type();
    return plain(type == boolean.class ? type : onStack(type), opcode(type, forInt), operands);
  }

  static Expression newArray(Class<?> element, Expression length) {
    int tag = Opcodes.T_BOOLEAN + ELEMENT_TYPES.indexOf(element);
    return new Operation(
        element.arrayType(), List.of(length), code -> code.visitIntInsn(Opcodes.NEWARRAY, tag));
  }

  static Expression element(Expression array, Expression index) {
    Class<?> element = Objects.requireNonNull(array.type().componentType());
    return plain(element, opcode(element, Opcodes.IALOAD), array, index);
  }

  static Expression setElement(Expression array, Expression index, Expression value) {
    Class<?> element = Objects.requireNonNull(array.type().componentType());
    return plain(void.class, opcode(element, Opcodes.IASTORE), array, index, fit(value, element));
  }

  static Expression cast(Expression value, Class<?> target) {
    if (value.type() == target) {
      return value;
    }
    if (!target.isPrimitive()) {
      String name = Type.getInternalName(target);
      return new Operation(
          target, List.of(value), code -> code.visitTypeInsn(Opcodes.CHECKCAST, name));
    }
    if (target == byte.class || target == short.class || target == char.class) {
      int narrow =
          target == byte.class ? Opcodes.I2B : target == short.class ? Opcodes.I2S : Opcodes.I2C;
      return plain(target, narrow, cast(value, int.class));
    }
    int from = STACK_TYPES.indexOf(onStack(value.type()));
    int to = STACK_TYPES.indexOf(onStack(target));
    return from == to
        ? new Operation(target, List.of(value), _ -> {})
        : plain(target, Opcodes.I2L + 3 * from + (to > from ? to - 1 : to), value);
  }

  /** The value as something that a variable of the type can hold, with no numeric conversion. */
  static Expression fit(Expression value, Class<?> type) {
    if (type.isPrimitive() && onStack(type) != onStack(value.type())) {
      throw new IllegalArgumentException("expected " + type + ", not " + value.type());
    }
    return !type.isPrimitive() && type.isAssignableFrom(value.type()) ? value : cast(value, type);
  }

  static void requireAlike(Expression left, Expression right) {
    if (onStack(left.type()) != onStack(right.type())) {
      throw new IllegalArgumentException("cannot mix " + left.type() + " and " + right.type());
    }
  }

  static Class<?> onStack(Class<?> type) {
    return type == boolean.class || type == byte.class || type == short.class || type == char.class
        ? int.class
        : type;
  }

  static int opcode(Class<?> type, int forInt) {
    return Type.getType(type.isPrimitive() ? type : Object.class).getOpcode(forInt);
  }

  /** How many places a value takes among the locals or on the stack. */
  static int width(Class<?> type) {
    return type == void.class ? 0 : type == long.class || type == double.class ? 2 : 1;
  }

  static Expression plain(Class<?> type, int opcode, Expression... operands) {
    return new Operation(type, List.of(operands), code -> code.visitInsn(opcode));
  }
}
