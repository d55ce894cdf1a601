package dev.jera.jit.emit;

import static dev.jera.jit.bytecode.Expression.call;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.execute.Intrinsics;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/** The bytecode for each scalar operator that reaches a back end. */
public final class Operations {
  private Operations() {}

  /**
   * Applies an operator, evaluating each operand once.
   *
   * @param type that of the {@linkplain Operator#typedOperand() typed operand}
   */
  public static Expression apply(
      Operator operator, Primitive type, Primitive result, List<Expression> operands) {
    Expression a = operands.getFirst();
    Expression b = operands.get(Math.min(1, operands.size() - 1));
    return switch (operator) {
      case ADD -> wrap(type, a.plus(b));
      case SUBTRACT -> wrap(type, a.minus(b));
      case MULTIPLY -> wrap(type, a.times(b));
      case DIVIDE ->
          type.isSigned() ? wrap(type, call(Math.class, "floorDiv", a, b)) : quotient(type, a, b);
      case MODULO -> type.isSigned() ? call(Math.class, "floorMod", a, b) : remainder(type, a, b);
      case QUOTIENT -> quotient(type, a, b);
      case REMAINDER -> remainder(type, a, b);
      case NEGATE -> wrap(type, a.negated());
      case ABS -> type.isUnsigned() ? a : wrap(type, call(Math.class, "abs", a));
      case MIN -> type == Primitive.BOOL ? a.and(b) : extreme("min", type, a, b);
      case MAX -> type == Primitive.BOOL ? a.or(b) : extreme("max", type, a, b);
      case FMA ->
          type.isFloat()
              ? call(Math.class, "fma", a, b, operands.getLast())
              : wrap(type, a.times(b).plus(operands.getLast()));
      case MULTIPLY_HIGH -> multiplyHigh(type, a, b);
      case AND -> a.and(b);
      case OR -> a.or(b);
      case XOR -> a.xor(b);
      case NOT ->
          type == Primitive.BOOL
              ? a.xor(Expression.of(true))
              : wrap(type, a.xor(isLong(type) ? Expression.of(-1L) : Expression.of(-1)));
      case SHIFT_LEFT -> wrap(type, a.shiftLeft(b.cast(int.class)));
      case SHIFT_RIGHT ->
          type.isSigned()
              ? a.shiftRight(b.cast(int.class))
              : a.shiftRightUnsigned(b.cast(int.class));
      case POPULATION_COUNT -> call(box(type), "bitCount", ownBits(type, a));
      case LEADING_ZEROS ->
          call(box(type), "numberOfLeadingZeros", ownBits(type, a))
              .minus(Expression.of(Math.max(0, Integer.SIZE - type.bits())));
      case TRAILING_ZEROS ->
          call(
              box(type),
              "numberOfTrailingZeros",
              isNarrow(type) ? a.or(Expression.of(1 << type.bits())) : a);
      case EQUAL -> a.equalTo(b);
      case NOT_EQUAL -> a.equalTo(b).not();
      case LESS ->
          usesSignBit(type)
              ? compareUnsigned(type, a, b).lessThan(Expression.of(0))
              : a.lessThan(b);
      case LESS_OR_EQUAL ->
          usesSignBit(type) ? compareUnsigned(type, a, b).atMost(Expression.of(0)) : a.atMost(b);
      case SELECT -> select(a, b, operands.getLast());
      case CONVERT -> convert(type, result, a);
      case REINTERPRET -> Scalars.fromBits(result, Scalars.toBits(type, a));
      case SQRT -> call(Math.class, "sqrt", a.cast(double.class)).cast(a.type());
      // Only the host of a GPU meets it.
      case EXP -> call(StrictMath.class, "exp", a.cast(double.class)).cast(a.type());
      case POWER,
          SIGNUM,
          FLOOR,
          CEIL,
          TRUNCATE,
          ROUND,
          COPY_SIGN,
          NEXT_AFTER,
          LDEXP,
          CBRT,
          HYPOT,
          LOG,
          LOG2,
          LOG10,
          LOG1P,
          SIN,
          COS,
          TAN,
          ASIN,
          ACOS,
          ATAN,
          ATAN2,
          SINH,
          COSH,
          TANH,
          ASINH,
          ACOSH,
          ATANH,
          GAMMA,
          LGAMMA,
          ERF,
          ERFC ->
          throw new IllegalArgumentException(operator + " was not expanded");
    };
  }

  /**
   * Picks between integers by masks. HotSpot would keep a branch, however unpredictable, as soon as
   * its arms held a few operations.
   */
  static Expression select(Expression condition, Expression then, Expression otherwise) {
    Class<?> type = then.type();
    if (type == float.class || type == double.class) {
      return condition.select(then, otherwise);
    }
    Class<?> bits = type == long.class ? type : int.class;
    return call(
            Intrinsics.class,
            "select",
            condition.cast(int.class),
            then.cast(bits),
            otherwise.cast(bits))
        .cast(type);
  }

  private static Expression quotient(Primitive type, Expression a, Expression b) {
    return usesSignBit(type) ? call(box(type), "divideUnsigned", a, b) : wrap(type, a.dividedBy(b));
  }

  private static Expression remainder(Primitive type, Expression a, Expression b) {
    return usesSignBit(type) ? call(box(type), "remainderUnsigned", a, b) : a.remainder(b);
  }

  private static Expression extreme(String name, Primitive type, Expression a, Expression b) {
    return usesSignBit(type)
        ? call(Intrinsics.class, name + "Unsigned", a, b)
        : call(type.isFloat() ? Intrinsics.class : Math.class, name, a, b);
  }

  private static Expression multiplyHigh(Primitive type, Expression a, Expression b) {
    if (isLong(type)) {
      return call(Math.class, type.isSigned() ? "multiplyHigh" : "unsignedMultiplyHigh", a, b);
    }
    Expression product = Scalars.toWord(type, a).times(Scalars.toWord(type, b));
    return Scalars.fromBits(type, product.shiftRight(Expression.of(type.bits())));
  }

  private static Expression convert(Primitive from, Primitive to, Expression value) {
    if (from == to) {
      return value;
    }
    if (from == Primitive.F16) {
      return convert(
          Primitive.F32, to, call(Float.class, "float16ToFloat", value.cast(short.class)));
    }
    if (to == Primitive.F16) {
      return Scalars.fromBits(
          to, call(Float.class, "floatToFloat16", convert(from, Primitive.F32, value)));
    }
    if (to == Primitive.BOOL) {
      return value.equalTo(Expression.of(0).cast(value.type())).not();
    }
    if (to.isFloat()) {
      return toFloat(from, to, value);
    }
    if (from.isFloat()) {
      String method =
          to == Primitive.U64
              ? "truncateUnsigned"
              : isLong(to) || to == Primitive.U32 ? "truncate" : "truncateToInt";
      return Scalars.fromBits(to, call(Intrinsics.class, method, value.cast(double.class)));
    }
    return isLong(to) ? Scalars.toWord(from, value) : Scalars.fromBits(to, value);
  }

  private static Expression toFloat(Primitive from, Primitive to, Expression value) {
    if (from == Primitive.U64) {
      return call(
          Intrinsics.class, to == Primitive.F32 ? "unsignedToFloat" : "unsignedToDouble", value);
    }
    return (from == Primitive.U32 ? Scalars.toWord(from, value) : value).cast(Scalars.carrier(to));
  }

  private static Expression compareUnsigned(Primitive type, Expression a, Expression b) {
    return call(box(type), "compareUnsigned", a, b);
  }

  private static Expression wrap(Primitive type, Expression value) {
    return isNarrow(type) ? Scalars.fromBits(type, value) : value;
  }

  /** The value without copies of its sign. */
  private static Expression ownBits(Primitive type, Expression value) {
    return isNarrow(type) ? value.and(Expression.of((1 << type.bits()) - 1)) : value;
  }

  private static Class<?> box(Primitive type) {
    return isLong(type) ? Long.class : Integer.class;
  }

  /** Whether the type is unsigned and fills its carrier. */
  private static boolean usesSignBit(Primitive type) {
    return type == Primitive.U32 || type == Primitive.U64;
  }

  private static boolean isNarrow(Primitive type) {
    return type.bits() < Integer.SIZE;
  }

  private static boolean isLong(Primitive type) {
    return type.bits() == Long.SIZE;
  }
}
