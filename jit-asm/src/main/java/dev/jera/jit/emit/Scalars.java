package dev.jera.jit.emit;

import static dev.jera.jit.bytecode.Expression.call;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.execute.Bounds;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;

/** How values of the primitive types are held: in the JVM and in words. */
public final class Scalars {
  private Scalars() {}

  public static Class<?> carrier(Primitive type) {
    return switch (type) {
      case BOOL -> boolean.class;
      case I8, I16, I32, U8, U16, U32, F16 -> int.class;
      case I64, U64 -> long.class;
      case F32 -> float.class;
      case F64 -> double.class;
    };
  }

  public static Expression literal(Constant constant) {
    return switch (constant.type()) {
      case BOOL -> Expression.of(constant.bits() != 0);
      case I8, I16, I32, U8, U16, U32, F16 -> Expression.of((int) constant.bits());
      case I64, U64 -> Expression.of(constant.bits());
      case F32 -> Expression.of(Float.intBitsToFloat((int) constant.bits()));
      case F64 -> Expression.of(constant.asDouble());
    };
  }

  /** The value that has the low bits of an {@code int} or a {@code long}. */
  public static Expression fromBits(Primitive type, Expression bits) {
    return switch (type) {
      case BOOL -> bits.cast(int.class).and(Expression.of(1)).cast(boolean.class);
      case I8 -> bits.cast(byte.class).cast(int.class);
      case I16 -> bits.cast(short.class).cast(int.class);
      case U8 -> bits.cast(int.class).and(Expression.of(0xff));
      case U16, F16 -> bits.cast(char.class).cast(int.class);
      case I32, U32 -> bits.cast(int.class);
      case I64, U64 -> bits.cast(long.class);
      case F32 -> call(Float.class, "intBitsToFloat", bits.cast(int.class));
      case F64 -> call(Double.class, "longBitsToDouble", bits);
    };
  }

  /** The bits of a value, in a {@code long} if it needs one and otherwise in an {@code int}. */
  public static Expression toBits(Primitive type, Expression value) {
    return switch (type) {
      case BOOL -> value.cast(int.class);
      case I8, I16, I32, I64, U8, U16, U32, U64, F16 -> value;
      case F32 -> call(Float.class, "floatToRawIntBits", value);
      case F64 -> call(Double.class, "doubleToRawLongBits", value);
    };
  }

  public static Expression toWord(Primitive type, Expression value) {
    Expression word = toBits(type, value).cast(long.class);
    return type == Primitive.U32 || type == Primitive.F32
        ? word.and(Expression.of(0xffff_ffffL))
        : word;
  }

  /** The distance in bytes of the element at an index. */
  public static Expression offset(Primitive type, Expression index) {
    return type.bytes() == 1
        ? index
        : index.shiftLeft(Expression.of(Integer.numberOfTrailingZeros(type.bytes())));
  }

  /** The address of some bytes that are about to be used, checked if {@link Bounds} are. */
  public static Expression within(Expression pointer, Expression address, int bytes) {
    return Bounds.ARE_CHECKED
        ? call(Bounds.class, "check", pointer, address, Expression.of(bytes))
        : address;
  }

  public static Expression load(Primitive type, Expression address) {
    Expression stored = Addressing.load(stored(type), address);
    return type.bytes() < Integer.BYTES ? fromBits(type, stored) : stored;
  }

  public static Expression store(Primitive type, Expression address, Expression value) {
    return Addressing.store(address, value.cast(stored(type)));
  }

  private static Class<?> stored(Primitive type) {
    return type.bytes() == 1 ? byte.class : type.bytes() == 2 ? short.class : carrier(type);
  }
}
