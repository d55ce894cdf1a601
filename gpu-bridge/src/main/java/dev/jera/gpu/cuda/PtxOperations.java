package dev.jera.gpu.cuda;

import static dev.jera.gpu.cuda.Ptx.arithmetic;
import static dev.jera.gpu.cuda.Ptx.bits;
import static dev.jera.gpu.cuda.Ptx.stored;
import static dev.jera.gpu.cuda.Ptx.word;

import dev.jera.gpu.cuda.Ptx.Bank;
import dev.jera.gpu.cuda.Ptx.Immediate;
import dev.jera.gpu.cuda.Ptx.Operand;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.HashMap;
import java.util.Map;

/**
 * The basic operations in PTX. Float instructions name their rounding, which keeps the assembler
 * from fusing or approximating them.
 */
final class PtxOperations {
  private final Ptx out;

  /** For each register that holds the square root of an {@code f32}, a copy of that number. */
  private final Map<Operand, Operand> radicands = new HashMap<>();

  PtxOperations(Ptx out) {
    this.out = out;
  }

  /** Notes that a register which is assigned nowhere else has taken an operation's result. */
  void noteCopy(Operand copy, Operand result) {
    Operand radicand = radicands.get(result);
    if (radicand != null) {
      radicands.put(copy, radicand);
    }
  }

  private Operand root(Primitive type, Operand radicand) {
    Operand root = out.compute(Bank.of(type), "sqrt.rn." + arithmetic(type), radicand);
    if (type == Primitive.F32) {
      radicands.put(root, out.compute(Bank.SINGLE, "mov.f32", radicand));
    }
    return root;
  }

  /**
   * One instruction for a reciprocal root errs by 2^-22.9, and the two that it replaces by 2^-23.
   */
  private Operand reciprocal(Primitive type, Operand value) {
    Operand radicand = radicands.get(value);
    return radicand == null
        ? out.compute(Bank.of(type), "rcp.rn." + arithmetic(type), value)
        : out.compute(Bank.SINGLE, "rsqrt.approx.f32", radicand);
  }

  /**
   * {@code 2^n * 2^(x log2 e - n)}, for the nearest whole n whose power is a normal number. Beyond
   * those, the second factor brings about the overflow or underflow.
   */
  private Operand exponential(Operand x) {
    double log2e = 1 / Math.log(2);
    float leading = (float) log2e;
    // Adding this rounds to a whole number, and leaves a biased exponent in the lowest bits.
    Operand shifter = single(0x1.8p23f + Float.MAX_EXPONENT);
    Operand doublings = single("mul.rn", x, single(leading));
    doublings = single("max", doublings, single(Float.MIN_EXPONENT));
    doublings = single("min", doublings, single(Float.MAX_EXPONENT));
    Operand shifted = single("add.rn", doublings, shifter);
    Operand rest = single("fma.rn", x, single(leading), single("sub.rn", shifter, shifted));
    rest = single("fma.rn", x, single((float) (log2e - leading)), rest);
    Operand power = out.compute(Bank.SINGLE, "shl.b32", shifted, word(Float.PRECISION - 1));
    return single("mul.rn", single("ex2.approx.ftz", rest), power);
  }

  private Operand single(String instruction, Operand... operands) {
    return out.compute(Bank.SINGLE, instruction + ".f32", operands);
  }

  private static Operand single(float value) {
    return new Immediate(Bank.SINGLE, Float.floatToRawIntBits(value));
  }

  /** Writes an operation that works at one type and gives another. */
  Operand apply(Operator operator, Primitive type, Primitive result, Operand... operands) {
    Bank bank = Bank.of(result);
    Operand a = operands[0];
    Operand b = operands[operands.length - 1];
    if (operator == Operator.CONVERT) {
      return convert(type, result, a);
    }
    if (operator == Operator.REINTERPRET && type != Primitive.BOOL && result != Primitive.BOOL) {
      return wrap(result, out.compute(bank, "mov." + bits(result), a));
    }
    if (type == Primitive.BOOL || operator == Operator.REINTERPRET) {
      return logic(operator, type, result, operands);
    }
    String suffix = (type.isFloat() ? ".rn." : ".") + arithmetic(type);
    String signed = type.isFloat() ? arithmetic(type) : "s" + bits(type).substring(1);
    return switch (operator) {
      case ADD -> wrap(type, out.compute(bank, "add" + suffix, a, b));
      case SUBTRACT -> wrap(type, out.compute(bank, "sub" + suffix, a, b));
      case MULTIPLY ->
          wrap(type, out.compute(bank, (type.isFloat() ? "mul" : "mul.lo") + suffix, a, b));
      case DIVIDE, QUOTIENT ->
          type.isFloat() && a.equals(new Immediate(bank, type.encode(1)))
              ? reciprocal(type, b)
              : wrap(type, out.compute(bank, "div" + suffix, a, b));
      case REMAINDER -> out.compute(bank, "rem" + suffix, a, b);
      case FMA -> out.compute(bank, "fma" + suffix, operands);
      case SQRT -> root(type, a);
      case EXP -> exponential(a);
      case NEGATE -> wrap(type, out.compute(bank, "neg." + signed, a));
      case ABS -> type.isUnsigned() ? a : wrap(type, out.compute(bank, "abs." + signed, a));
      case MIN, MAX -> out.compute(bank, operator + "." + arithmetic(type), a, b);
      case MULTIPLY_HIGH ->
          type.bits() >= Integer.SIZE
              ? out.compute(bank, "mul.hi" + suffix, a, b)
              : out.compute(
                  bank,
                  "shr" + suffix,
                  out.compute(bank, "mul.lo" + suffix, a, b),
                  word(type.bits()));
      case AND, OR, XOR -> out.compute(bank, operator + "." + bits(type), a, b);
      case NOT -> wrap(type, out.compute(bank, "not." + bits(type), a));
      case SHIFT_LEFT -> wrap(type, out.compute(bank, "shl." + bits(type), a, count(type, b)));
      case SHIFT_RIGHT -> out.compute(bank, "shr" + suffix, a, count(type, b));
      case POPULATION_COUNT -> out.compute(bank, "popc." + bits(type), unsigned(type, a));
      case LEADING_ZEROS -> {
        Operand zeros = out.compute(bank, "clz." + bits(type), unsigned(type, a));
        yield out.compute(bank, "sub.s32", zeros, word(Math.max(0, Integer.SIZE - type.bits())));
      }
      case TRAILING_ZEROS -> {
        Operand reversed = out.compute(Bank.of(type), "brev." + bits(type), a);
        yield out.compute(
            bank, "min.s32", out.compute(bank, "clz." + bits(type), reversed), word(type.bits()));
      }
      case EQUAL -> compare("eq", type, a, b);
      case NOT_EQUAL -> compare(type.isFloat() ? "neu" : "ne", type, a, b);
      case LESS -> compare("lt", type, a, b);
      case LESS_OR_EQUAL -> compare("le", type, a, b);
      case SELECT -> out.compute(bank, "selp." + bank.type, operands[1], b, a);
      default -> throw new IllegalArgumentException(operator + " on " + type + " is not basic");
    };
  }

  private Operand logic(Operator operator, Primitive type, Primitive result, Operand... operands) {
    Operand a = operands[0];
    Operand b = operands[operands.length - 1];
    return switch (operator) {
      case AND, MIN -> gate("and", a, b);
      case OR, MAX -> gate("or", a, b);
      case XOR, NOT_EQUAL -> gate("xor", a, b);
      case NOT -> gate("not", a);
      case EQUAL -> gate("not", gate("xor", a, b));
      case LESS -> gate("and", gate("not", a), b);
      case LESS_OR_EQUAL -> gate("or", gate("not", a), b);
      case SELECT -> gate("or", gate("and", a, operands[1]), gate("and", gate("not", a), b));
      case REINTERPRET -> convert(type, result, a);
      default -> throw new IllegalArgumentException(operator + " is not defined on bool");
    };
  }

  private Operand gate(String name, Operand... inputs) {
    return out.compute(Bank.PREDICATE, name + ".pred", inputs);
  }

  private Operand compare(String relation, Primitive type, Operand a, Operand b) {
    return out.compute(Bank.PREDICATE, "setp." + relation + "." + arithmetic(type), a, b);
  }

  Operand convert(Primitive from, Primitive to, Operand value) {
    Bank bank = Bank.of(to);
    String types = arithmetic(to) + "." + arithmetic(from);
    if (from == to) {
      return value;
    } else if (from == Primitive.BOOL) {
      Operand one = new Immediate(bank, Constant.ofNumber(to, 1).bits());
      return out.compute(bank, "selp." + bank.type, one, new Immediate(bank, 0), value);
    } else if (to == Primitive.BOOL) {
      return apply(Operator.NOT_EQUAL, from, to, value, new Immediate(Bank.of(from), 0));
    } else if (from == Primitive.F16) {
      return out.compute(bank, "cvt.f32.f16", out.compute(Bank.HALF_WORD, "cvt.u16.u32", value));
    } else if (to == Primitive.F16) {
      return out.compute(bank, "cvt.u32.u16", out.compute(Bank.HALF_WORD, "cvt.rn.f16.f32", value));
    } else if (to.isFloat()) {
      return out.compute(bank, (from == Primitive.F32 ? "cvt." : "cvt.rn.") + types, value);
    } else if (from.isFloat()) {
      return truncate(from, to, value);
    }
    return wrap(to, bank == Bank.of(from) ? value : out.compute(bank, "cvt." + types, value));
  }

  /** The instruction saturates, so infinities and negative unsigned values need care. */
  private Operand truncate(Primitive from, Primitive to, Operand value) {
    Primitive signed =
        to.bits() == Long.SIZE || to == Primitive.U32 ? Primitive.I64 : Primitive.I32;
    Bank bank = Bank.of(signed);
    Operand whole =
        out.compute(bank, "cvt.rzi." + arithmetic(signed) + "." + arithmetic(from), value);
    if (to == Primitive.U64) {
      Operand negative = compare("lt", from, value, new Immediate(Bank.of(from), 0));
      whole =
          out.compute(
              bank,
              "selp.b64",
              whole,
              out.compute(bank, "cvt.rzi.u64." + arithmetic(from), value),
              negative);
    }
    Operand finite = out.compute(Bank.PREDICATE, "testp.finite." + arithmetic(from), value);
    return convert(
        signed, to, out.compute(bank, "selp." + bank.type, whole, new Immediate(bank, 0), finite));
  }

  /** Extends the low bits of a narrow integer through its register. */
  private Operand wrap(Primitive type, Operand value) {
    return type.bits() >= Integer.SIZE
        ? value
        : type.isSigned()
            ? out.compute(Bank.WORD, "cvt.s32." + stored(type), value)
            : unsigned(type, value);
  }

  private Operand unsigned(Primitive type, Operand value) {
    return type.bits() >= Integer.SIZE
        ? value
        : out.compute(Bank.WORD, "and.b32", value, word((1L << type.bits()) - 1));
  }

  /** The instructions clamp a count rather than wrap it. */
  private Operand count(Primitive type, Operand value) {
    boolean wide = type.bits() == Long.SIZE;
    int mask = (wide ? Long.SIZE : Integer.SIZE) - 1;
    if (value instanceof Immediate literal) {
      return word(literal.bits() & mask);
    }
    return out.compute(
        Bank.WORD, "and.b32", wide ? convert(type, Primitive.U32, value) : value, word(mask));
  }
}
