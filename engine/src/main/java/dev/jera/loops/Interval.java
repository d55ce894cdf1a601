package dev.jera.loops;

import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/** Bounds, both included, on the bits of an integer read as a {@code long}. */
record Interval(long low, long high) {
  static final Interval ANY = new Interval(Long.MIN_VALUE, Long.MAX_VALUE);

  static Interval of(Primitive type) {
    if (type == Primitive.BOOL) {
      return new Interval(0, 1);
    }
    if (type.isFloat() || type.bits() == Long.SIZE) {
      return ANY;
    }
    long count = 1L << type.bits();
    return type.isSigned() ? new Interval(-count / 2, count / 2 - 1) : new Interval(0, count - 1);
  }

  /** Bounds on an operation's result. The type is that of its typed operand. */
  static Interval of(Operator operator, Primitive type, Primitive result, List<Interval> operands) {
    Interval exact = type.isFloat() ? ANY : exact(operator, type, operands);
    return exact.fits(result) ? exact : of(result);
  }

  /** Whether these are bounds on values of the type that the type orders as {@code long}s. */
  boolean fits(Primitive type) {
    Interval all = type == Primitive.U64 ? new Interval(0, Long.MAX_VALUE) : of(type);
    return !type.isFloat() && low >= all.low && high <= all.high;
  }

  boolean isNatural() {
    return low >= 0;
  }

  Interval intersect(Interval other) {
    return new Interval(Math.max(low, other.low), Math.min(high, other.high));
  }

  /** Whether adding the amount to any such value leaves it within the type. */
  boolean canAdd(long amount, Primitive type) {
    return !overflows(low, amount)
        && !overflows(high, amount)
        && new Interval(low + amount, high + amount).fits(type);
  }

  private static Interval exact(Operator operator, Primitive type, List<Interval> operands) {
    Interval a = operands.getFirst();
    Interval b = operands.getLast();
    boolean naturals = a.isNatural() && b.isNatural();
    boolean ordered = a.fits(type) && b.fits(type);
    return switch (operator) {
      case CONVERT -> a;
      case ADD -> a.plus(b);
      case SUBTRACT -> b.low == Long.MIN_VALUE ? ANY : a.plus(new Interval(-b.high, -b.low));
      case MULTIPLY -> a.times(b);
      case MIN -> ordered ? new Interval(Math.min(a.low, b.low), Math.min(a.high, b.high)) : ANY;
      case MAX -> ordered ? new Interval(Math.max(a.low, b.low), Math.max(a.high, b.high)) : ANY;
      case SELECT -> operands.get(1).hull(b);
      case AND -> a.asMask().intersect(b.asMask());
      case OR, XOR -> naturals ? new Interval(0, ones(a.high | b.high)) : ANY;
      case SHIFT_RIGHT ->
          a.fits(type) && b.low == b.high && b.isNatural() && b.low < type.bits()
              ? new Interval(a.low >> b.low, a.high >> b.low)
              : a.asMask();
      case DIVIDE, QUOTIENT -> naturals ? new Interval(0, a.high / Math.max(b.low, 1)) : ANY;
      case MODULO -> b.isNatural() ? new Interval(0, Math.max(b.high, 1) - 1) : ANY;
      case REMAINDER -> naturals ? new Interval(0, Math.min(a.high, Math.max(b.high, 1) - 1)) : ANY;
      case POPULATION_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> new Interval(0, type.bits());
      default -> ANY;
    };
  }

  /** Bounds on what is left when bits are cleared. */
  private Interval asMask() {
    return isNatural() ? new Interval(0, high) : ANY;
  }

  private Interval hull(Interval other) {
    return new Interval(Math.min(low, other.low), Math.max(high, other.high));
  }

  private Interval plus(Interval other) {
    return overflows(low, other.low) || overflows(high, other.high)
        ? ANY
        : new Interval(low + other.low, high + other.high);
  }

  private Interval times(Interval other) {
    if (magnitude() * other.magnitude() >= 0x1p62) {
      return ANY;
    }
    return scaled(other.low).hull(scaled(other.high));
  }

  private Interval scaled(long factor) {
    return new Interval(
        Math.min(low * factor, high * factor), Math.max(low * factor, high * factor));
  }

  private double magnitude() {
    return Math.max(Math.abs((double) low), Math.abs((double) high));
  }

  private static long ones(long natural) {
    return natural == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(natural);
  }

  private static boolean overflows(long a, long b) {
    return ((a ^ (a + b)) & (b ^ (a + b))) < 0;
  }
}
