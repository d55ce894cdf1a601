package dev.jera.gpu.opencl;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/**
 * Types, literals and the basic operations in OpenCL C. A {@code bool} is a {@code uchar} and an
 * {@code f16} the {@code ushort} of its bits. Signed overflow is undefined in C, so integers
 * compute as unsigned.
 */
final class OpenClOperations {
  private OpenClOperations() {}

  static String type(Primitive type) {
    return switch (type) {
      case I8 -> "char";
      case I16 -> "short";
      case I32 -> "int";
      case I64 -> "long";
      case BOOL, U8 -> "uchar";
      case F16, U16 -> "ushort";
      case U32 -> "uint";
      case U64 -> "ulong";
      case F32 -> "float";
      case F64 -> "double";
    };
  }

  static String unsigned(Primitive type) {
    return switch (type) {
      case BOOL, I8, U8 -> "uchar";
      case I16, U16, F16 -> "ushort";
      case I32, U32, F32 -> "uint";
      case I64, U64, F64 -> "ulong";
    };
  }

  /** The value of a type that has the low bits of an integer. */
  static String fromBits(Primitive type, String bits) {
    return "as_" + type(type) + "((" + unsigned(type) + ")" + bits + ")";
  }

  static String literal(Constant value) {
    Primitive type = value.type();
    if (type == Primitive.F32 || type == Primitive.F64) {
      return Double.isFinite(value.asDouble())
          ? "(" + Double.toHexString(value.asDouble()) + (type == Primitive.F32 ? "f)" : ")")
          : fromBits(type, "0x" + Long.toHexString(value.bits()) + "UL");
    }
    boolean plain = value.bits() >= 0 && value.bits() <= Integer.MAX_VALUE;
    String digits =
        plain ? Long.toString(value.bits()) : "0x" + Long.toHexString(value.bits()) + "UL";
    return plain && type == Primitive.I32 ? digits : "((" + type(type) + ")" + digits + ")";
  }

  /** An expression whose value, once assigned to the result's type, is that of the operation. */
  static String apply(Operator operator, Primitive type, Primitive result, List<String> operands) {
    String a = operands.getFirst();
    String b = operands.getLast();
    boolean floating = type.isFloat();
    String wrapping = floating ? "" : type.bits() == Long.SIZE ? "(ulong)" : "(uint)";
    String count = "(" + b + " & " + (Math.max(type.bits(), Integer.SIZE) - 1) + ")";
    return switch (operator) {
      case ADD -> wrapping + a + " + " + wrapping + b;
      case SUBTRACT -> wrapping + a + " - " + wrapping + b;
      case MULTIPLY -> wrapping + a + " * " + wrapping + b;
      case NEGATE -> "-" + wrapping + a;
      // A CPU traps on the least integer over -1.
      case DIVIDE, QUOTIENT ->
          (type.isSigned() ? b + " == -1 ? -" + wrapping + a + " : " : "") + a + " / " + b;
      case REMAINDER -> (type.isSigned() ? b + " == -1 ? 0 : " : "") + a + " % " + b;
      case ABS -> floating ? call("fabs", operands) : a + " < 0 ? -" + wrapping + a + " : " + a;
      case MIN, MAX -> call((floating ? "f" : "") + operator, operands);
      case FMA, SQRT, EXP -> call(operator.toString(), operands);
      case MULTIPLY_HIGH -> call("mul_hi", operands);
      case AND -> a + " & " + b;
      case OR -> a + " | " + b;
      case XOR -> a + " ^ " + b;
      case NOT -> (type == Primitive.BOOL ? "!" : "~") + a;
      case SHIFT_LEFT -> wrapping + a + " << " + count;
      case SHIFT_RIGHT -> a + " >> " + count;
      case POPULATION_COUNT -> call("popcount", operands);
      case LEADING_ZEROS -> call("clz", operands);
      case TRAILING_ZEROS ->
          "popcount((" + unsigned(type) + ")(~" + a + " & (" + wrapping + a + " - 1)))";
      case EQUAL -> a + " == " + b;
      case NOT_EQUAL -> a + " != " + b;
      case LESS -> a + " < " + b;
      case LESS_OR_EQUAL -> a + " <= " + b;
      case SELECT -> a + " ? " + operands.get(1) + " : " + b;
      case REINTERPRET -> call("as_" + type(result), operands);
      case CONVERT -> convert(type, result, a);
      default -> throw new IllegalArgumentException(operator + " on " + type + " is not basic");
    };
  }

  private static String convert(Primitive from, Primitive to, String value) {
    if (to == Primitive.BOOL) {
      return value + " != 0";
    } else if (from == Primitive.F16) {
      return "from_half(" + value + ")";
    } else if (to == Primitive.F16) {
      return "to_half(" + value + ")";
    } else if (!from.isFloat() || to.isFloat()) {
      return value;
    }
    String signed = to.bits() == Long.SIZE || to == Primitive.U32 ? "long" : "int";
    String large = to == Primitive.U64 ? value + " > 0 ? convert_ulong_sat(" + value + ") : " : "";
    return "!isfinite(" + value + ") ? 0 : " + large + "convert_" + signed + "_sat(" + value + ")";
  }

  private static String call(String function, List<String> operands) {
    return function + "(" + String.join(", ", operands) + ")";
  }
}
