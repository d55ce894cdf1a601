package dev.jera.gpu.cuda;

import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the body of a PTX kernel. It hands out registers and labels, and is the only code that
 * knows how types and literals are spelled.
 */
final class Ptx {
  private final StringBuilder text = new StringBuilder();
  private final Map<Bank, Integer> counts = new EnumMap<>(Bank.class);
  private final Map<Long, Integer> pooled = new LinkedHashMap<>();
  private int labels;

  /**
   * A kind of register. Integers of 8 and 16 bits are held in 32, extended as their type says, and
   * an {@code f16} is held as its bits.
   */
  enum Bank {
    PREDICATE("pred", "p"),
    HALF_WORD("b16", "h"),
    WORD("b32", "r"),
    DOUBLE_WORD("b64", "l"),
    QUAD_WORD("b128", "q"),
    SINGLE("f32", "f"),
    DOUBLE("f64", "d");

    final String type;
    private final String prefix;

    Bank(String type, String prefix) {
      this.type = type;
      this.prefix = prefix;
    }

    static Bank of(Primitive type) {
      return switch (type) {
        case BOOL -> PREDICATE;
        case I8, I16, I32, U8, U16, U32, F16 -> WORD;
        case I64, U64 -> DOUBLE_WORD;
        case F32 -> SINGLE;
        case F64 -> DOUBLE;
      };
    }
  }

  /** What an instruction takes. Each prints as PTX. */
  sealed interface Operand {}

  record Register(Bank bank, int number) implements Operand {
    @Override
    public String toString() {
      return "%" + bank.prefix + number;
    }
  }

  record Immediate(Bank bank, long bits) implements Operand {
    @Override
    public String toString() {
      return switch (bank) {
        case PREDICATE, HALF_WORD, WORD -> Integer.toString((int) bits);
        case DOUBLE_WORD, QUAD_WORD -> "0x" + Long.toHexString(bits);
        case SINGLE -> "0f" + HexFormat.of().toHexDigits((int) bits);
        case DOUBLE -> "0d" + HexFormat.of().toHexDigits(bits);
      };
    }
  }

  /** A parameter, variable, label or special register. */
  record Symbol(String name) implements Operand {
    @Override
    public String toString() {
      return name;
    }
  }

  record Memory(Operand base, long offset) implements Operand {
    @Override
    public String toString() {
      return "[" + base + (offset == 0 ? "" : "+" + offset) + "]";
    }
  }

  record Vector(List<? extends Operand> parts) implements Operand {
    @Override
    public String toString() {
      return parts.size() == 1 ? parts.getFirst().toString() : "{" + join(parts) + "}";
    }
  }

  static Operand word(long value) {
    return new Immediate(Bank.WORD, value);
  }

  /** The suffix of arithmetic on registers that hold the type. */
  static String arithmetic(Primitive type) {
    return kind(type) + Math.max(Integer.SIZE, type.bits());
  }

  /** The suffix of the type as it is in memory. */
  static String stored(Primitive type) {
    return kind(type) + type.bits();
  }

  /** The suffix of operations on the bits of registers that hold the type. */
  static String bits(Primitive type) {
    return type == Primitive.BOOL ? "pred" : "b" + Math.max(Integer.SIZE, type.bits());
  }

  private static String kind(Primitive type) {
    return type == Primitive.F32 || type == Primitive.F64 ? "f" : type.isSigned() ? "s" : "u";
  }

  Register register(Bank bank) {
    return new Register(bank, counts.merge(bank, 1, Integer::sum) - 1);
  }

  Symbol label() {
    return new Symbol("$L" + labels++);
  }

  void place(Symbol label) {
    text.append(label).append(":\n");
  }

  void emit(String instruction, Operand... operands) {
    text.append("  ").append(instruction).append(' ').append(join(List.of(operands))).append(";\n");
  }

  /** Writes an instruction whose result goes to a new register. */
  Register compute(Bank bank, String instruction, Operand... operands) {
    Register result = register(bank);
    emit(
        instruction,
        Lists.<Operand>concat(List.of(result), List.of(operands)).toArray(Operand[]::new));
    return result;
  }

  /**
   * An instruction has room for half of an {@code f64}. One that needs more takes two instructions
   * to build, and one to fetch from constant memory.
   */
  Operand operand(Immediate literal) {
    if (literal.bank() != Bank.DOUBLE || (int) literal.bits() == 0) {
      return literal;
    }
    long position = pooled.computeIfAbsent(literal.bits(), _ -> pooled.size());
    return compute(
        Bank.DOUBLE, "ld.const.f64", new Memory(new Symbol("literals"), position * Long.BYTES));
  }

  void move(Register target, Operand source) {
    emit("mov." + target.bank().type, target, source);
  }

  void jumpIf(Operand predicate, boolean holds, Symbol label) {
    emit((holds ? "@" : "@!") + predicate + " bra", label);
  }

  /** The oldest PTX and GPU that have all that has been written. */
  String header() {
    return counts.containsKey(Bank.QUAD_WORD)
        ? ".version 8.3\n.target sm_90"
        : ".version 7.0\n.target sm_70";
  }

  /** The declarations of the registers and literals, then the instructions. */
  String text() {
    var declarations = new StringBuilder();
    counts.forEach(
        (bank, count) ->
            declarations.append(
                "  .reg ." + bank.type + " %" + bank.prefix + "<" + count + ">;\n"));
    if (!pooled.isEmpty()) {
      List<Operand> words =
          Lists.map(pooled.keySet(), bits -> new Immediate(Bank.DOUBLE_WORD, bits));
      declarations.append("  .const .align 16 .b64 literals[] = {" + join(words) + "};\n");
    }
    return declarations.append(text).toString();
  }

  private static String join(List<? extends Operand> operands) {
    return String.join(", ", Lists.map(operands, Object::toString));
  }
}
