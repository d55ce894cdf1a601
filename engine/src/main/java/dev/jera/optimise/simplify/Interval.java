package dev.jera.optimise.simplify;

import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.Arrays;
import java.util.List;

/** Bounds, both inclusive, on the bits of an integer or a {@code bool} as a signed {@code long}. */
record Interval(long low, long high) {
  private static final Interval ANY = new Interval(Long.MIN_VALUE, Long.MAX_VALUE);

  static Interval of(Primitive type) {
    if (type == Primitive.BOOL) {
      return new Interval(0, 1);
    }
    if (type.bits() == Long.SIZE) {
      return ANY;
    }
    long half = 1L << (type.bits() - 1);
    return type.isSigned() ? new Interval(-half, half - 1) : new Interval(0, 2 * half - 1);
  }

  /** Bounds on the result of an operation on integers, given those on its operands. */
  static Interval of(Operator operator, Primitive type, List<Interval> operands) {
    Interval a = operands.getFirst();
    Interval b = operands.getLast();
    boolean natural = a.isNatural() && b.isNatural();
    boolean ordered = type != Primitive.U64 || natural;
    Interval found =
        switch (operator) {
          case ADD -> new Interval(sum(a.low, b.low), sum(a.high, b.high)).unlessClipped(a, b);
          case SUBTRACT ->
              b.low == Long.MIN_VALUE
                  ? ANY
                  : of(Operator.ADD, Primitive.I64, List.of(a, b.negate()));
          case MULTIPLY -> a.times(b);
          case NEGATE -> a.low == Long.MIN_VALUE ? ANY : a.negate();
          case CONVERT -> a;
          case MIN ->
              ordered ? new Interval(Math.min(a.low, b.low), Math.min(a.high, b.high)) : ANY;
          case MAX ->
              ordered ? new Interval(Math.max(a.low, b.low), Math.max(a.high, b.high)) : ANY;
          case SELECT -> operands.get(1).hull(b);
          case AND -> a.mask().meet(b.mask());
          case OR, XOR ->
              natural ? new Interval(0, (Long.highestOneBit(a.high | b.high | 1) << 1) - 1) : ANY;
          case MODULO ->
              b.isNatural() ? new Interval(0, Math.max(0, b.high - 1)).meet(a.mask()) : ANY;
          case REMAINDER -> natural ? new Interval(0, Math.max(0, b.high - 1)).meet(a.mask()) : ANY;
          case DIVIDE, QUOTIENT -> natural ? new Interval(0, a.high / Math.max(1, b.low)) : ANY;
          case SHIFT_RIGHT -> a.shifted(b, type);
          case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> new Interval(0, Long.SIZE);
          default -> ANY;
        };
    Interval whole = of(type);
    return whole.low <= found.low && found.high <= whole.high ? found : whole;
  }

  boolean isNatural() {
    return low >= 0;
  }

  /** What both allow. Where that is nothing the code cannot run, and this interval will do. */
  Interval meet(Interval other) {
    var both = new Interval(Math.max(low, other.low), Math.min(high, other.high));
    return both.low <= both.high ? both : this;
  }

  private Interval hull(Interval other) {
    return new Interval(Math.min(low, other.low), Math.max(high, other.high));
  }

  private Interval negate() {
    return new Interval(-high, -low);
  }

  /** What is left of any number after masking it with one of these. */
  private Interval mask() {
    return isNatural() ? new Interval(0, high) : ANY;
  }

  private Interval unlessClipped(Interval a, Interval b) {
    return low == a.low + b.low && high == a.high + b.high ? this : ANY;
  }

  private Interval times(Interval other) {
    long[] corners = {
      product(low, other.low), product(low, other.high),
      product(high, other.low), product(high, other.high)
    };
    Arrays.sort(corners);
    return corners[0] == Long.MIN_VALUE || corners[3] == Long.MAX_VALUE
        ? ANY
        : new Interval(corners[0], corners[3]);
  }

  private Interval shifted(Interval count, Primitive type) {
    if (count.low != count.high || count.low <= 0 || count.low >= type.bits()) {
      return mask();
    }
    return type == Primitive.U64 && !isNatural()
        ? new Interval(0, -1L >>> count.low)
        : new Interval(low >> count.low, high >> count.low);
  }

  /** The sum, or the nearest {@code long}. */
  static long sum(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /** The product, or the nearest {@code long}. */
  static long product(long a, long b) {
    long high = Math.multiplyHigh(a, b);
    return high == (a * b) >> (Long.SIZE - 1) ? a * b : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }
}
