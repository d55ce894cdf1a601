package dev.jera.gpu.kernel;

import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/**
 * The values that an integer may have, both ends included. A {@code u64} counts as signed. An
 * operation that may overflow gives {@link #ANY}.
 */
public record Range(long low, long high) {
  public static final Range ANY = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

  public static Range exactly(long value) {
    return new Range(value, value);
  }

  public static Range of(Primitive type) {
    if (type == Primitive.BOOL) {
      return new Range(0, 1);
    }
    if (type.isFloat() || type.bits() == Long.SIZE) {
      return ANY;
    }
    long values = 1L << type.bits();
    return type.isSigned() ? new Range(-values / 2, values / 2 - 1) : new Range(0, values - 1);
  }

  public boolean contains(long value) {
    return low <= value && value <= high;
  }

  public boolean within(Range other) {
    return other.low <= low && high <= other.high;
  }

  boolean fits(Primitive type) {
    return within(of(type));
  }

  boolean isExact() {
    return low == high;
  }

  boolean isNatural() {
    return low >= 0;
  }

  Range union(Range other) {
    return new Range(Math.min(low, other.low), Math.max(high, other.high));
  }

  /** Ranges that exclude each other describe code that never runs, so either will do. */
  Range intersection(Range other) {
    var common = new Range(Math.max(low, other.low), Math.min(high, other.high));
    return common.low <= common.high ? common : this;
  }

  Range plus(Range other) {
    long least = low + other.low;
    long most = high + other.high;
    boolean overflows =
        (((low ^ least) & (other.low ^ least)) | ((high ^ most) & (other.high ^ most))) < 0;
    return overflows ? ANY : new Range(least, most);
  }

  Range times(long factor) {
    long a = low * factor;
    long b = high * factor;
    boolean overflows =
        Math.multiplyHigh(low, factor) != a >> 63 || Math.multiplyHigh(high, factor) != b >> 63;
    return overflows ? ANY : new Range(Math.min(a, b), Math.max(a, b));
  }

  /** The range of an operation's result, given those of its operands. */
  static Range of(Operator operator, Primitive type, List<Range> operands) {
    Range a = operands.getFirst();
    Range b = operands.getLast();
    boolean natural = a.isNatural() && b.isNatural();
    boolean ordered = natural || type != Primitive.U64;
    Range exact =
        switch (operator) {
          case ADD -> a.plus(b);
          case SUBTRACT -> a.plus(b.times(-1));
          case MULTIPLY -> a.times(b.low).union(a.times(b.high));
          case NEGATE -> a.times(-1);
          case ABS -> ordered ? a.union(a.times(-1)) : ANY;
          case MIN -> ordered ? new Range(Math.min(a.low, b.low), Math.min(a.high, b.high)) : ANY;
          case MAX -> ordered ? new Range(Math.max(a.low, b.low), Math.max(a.high, b.high)) : ANY;
          case SELECT -> operands.get(1).union(b);
          case CONVERT -> a;
          case AND ->
              natural
                  ? new Range(0, Math.min(a.high, b.high))
                  : a.isNatural()
                      ? new Range(0, a.high)
                      : b.isNatural() ? new Range(0, b.high) : ANY;
          case OR, XOR ->
              natural ? new Range(0, -1L >>> Long.numberOfLeadingZeros(a.high | b.high | 1)) : ANY;
          case SHIFT_RIGHT ->
              ordered && b.isExact() && b.within(new Range(0, type.bits() - 1))
                  ? new Range(a.low >> b.low, a.high >> b.low)
                  : ANY;
          case QUOTIENT ->
              natural ? new Range(a.low / Math.max(1, b.high), a.high / Math.max(1, b.low)) : ANY;
          case REMAINDER -> natural ? new Range(0, Math.min(a.high, Math.max(0, b.high - 1))) : ANY;
          case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> new Range(0, Long.SIZE);
          default -> ANY;
        };
    return !type.isFloat() && exact.fits(type) ? exact : of(type);
  }
}
