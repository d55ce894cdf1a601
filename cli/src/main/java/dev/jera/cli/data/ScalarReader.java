package dev.jera.cli.data;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads scalars in the text format. Ordinary decimal numbers are read without allocating. */
final class ScalarReader {
  private static final List<Primitive> TYPES = List.of(Primitive.values());
  private static final List<String> NAMES = Lists.map(TYPES, Primitive::toString);

  /** The powers of ten that a {@code double} holds exactly. */
  private static final double[] POWERS =
      IntStream.rangeClosed(0, 22).mapToDouble(power -> Math.pow(10, power)).toArray();

  private static final int EXACT_DIGITS = 18;

  private final Input input;
  private final boolean wraps;
  private @Nullable Primitive type;
  private boolean typeIsFixed;
  private long mantissa;
  private int digits;

  /**
   * Reads the elements of one value. Without a suffix, the first has the assumed type. Where none
   * is assumed, as in test blocks, an integer that is out of range wraps around.
   */
  ScalarReader(Input input, @Nullable Primitive assumed) {
    this.input = input;
    this.type = assumed;
    this.wraps = assumed == null;
  }

  /** The type of what has been read. */
  Primitive type() {
    return Objects.requireNonNull(type);
  }

  /** Reads a type's name, if one comes next. */
  static @Nullable Primitive typeName(Input input) {
    int first = input.peek();
    if (first == 'i' || first == 'u' || first == 'f' || first == 'b') {
      for (int i = 0; i < NAMES.size(); i++) {
        if (input.accept(NAMES.get(i))) {
          return TYPES.get(i);
        }
      }
    }
    return null;
  }

  /** Reads one element and gives its bits. */
  long read() {
    boolean negative = input.next() == '-';
    if (negative) {
      input.skip();
    }
    long bits = isDigit(input.peek(), 10) ? number(negative) : word(negative);
    if (Character.isLetterOrDigit(input.peek()) || input.peek() == '.') {
      throw input.expected("the end of a value of type " + type);
    }
    return bits;
  }

  private long word(boolean negative) {
    boolean truth = !negative && input.accept("true");
    if (truth || (!negative && input.accept("false"))) {
      settle(Primitive.BOOL);
      return truth ? 1 : 0;
    }
    Primitive named = typeName(input);
    if (named == null || !named.isFloat()) {
      throw input.expected(type == null ? "a value" : "a value of type " + type);
    }
    settle(named);
    if (input.accept(".nan")) {
      return Constant.ofFloat(named, Double.NaN).bits();
    }
    input.expect(".inf");
    return Constant.ofFloat(named, (negative ? -1 : 1) * Double.POSITIVE_INFINITY).bits();
  }

  private long number(boolean negative) {
    long start = input.position();
    int radix = input.accept("0x") || input.accept("0X") ? 16 : input.accept("0b") ? 2 : 10;
    mantissa = 0;
    digits = 0;
    digits(radix);
    int scale = 0;
    boolean whole = true;
    if (radix != 2 && input.accept(".")) {
      whole = false;
      scale = -digits(radix);
    }
    boolean hasExponent = radix != 2 && (input.peek() | 0x20) == (radix == 16 ? 'p' : 'e');
    if (hasExponent) {
      whole = false;
      scale += exponent();
    } else if (!whole && radix == 16) {
      throw input.expected("the exponent of a hexadecimal number");
    }
    long end = input.position();
    Primitive suffix = typeName(input);
    settle(suffix != null ? suffix : type != null ? type : whole ? Primitive.I32 : Primitive.F64);
    boolean exact = radix == 10 && digits <= EXACT_DIGITS;
    if (type().isFloat()) {
      double magnitude = exact ? quickly(scale) : Double.NaN;
      if (Double.isNaN(magnitude)) {
        magnitude = carefully(literal(start, end), radix, whole);
      }
      return Constant.ofFloat(type(), negative ? -magnitude : magnitude).bits();
    }
    if (whole && type().isInteger()) {
      long value = negative ? -mantissa : mantissa;
      if (exact && fits(Long.SIZE - Long.numberOfLeadingZeros(mantissa), negative, radix)) {
        return value;
      }
      BigInteger large = wholeNumber(literal(start, end), radix);
      large = negative ? large.negate() : large;
      if (wraps || fits(large.bitLength(), large.signum() < 0, radix)) {
        return large.longValue();
      }
    }
    throw input.error((negative ? "-" : "") + literal(start, end) + " is not of type " + type);
  }

  /** Hexadecimal and binary digits give a bit pattern, so they may set the sign bit. */
  private boolean fits(int length, boolean negative, int radix) {
    return type().isSigned()
        ? length < type().bits() || (radix != 10 && length == type().bits())
        : length <= type().bits() && !negative;
  }

  /** The nearest value where one exact operation finds it, and otherwise NaN. */
  private double quickly(int scale) {
    if (mantissa >= 1L << 53 || Math.abs(scale) >= POWERS.length) {
      return Double.NaN;
    }
    double value =
        scale < 0 ? (double) mantissa / POWERS[-scale] : (double) mantissa * POWERS[scale];
    boolean halfwayBetweenFloats = (Double.doubleToRawLongBits(value) & 0x1FFFFFFF) == 0x10000000;
    return type != Primitive.F64 && halfwayBetweenFloats ? Double.NaN : value;
  }

  private double carefully(String literal, int radix, boolean whole) {
    String text = whole && radix != 10 ? wholeNumber(literal, radix).toString() : literal;
    return type == Primitive.F64 ? Double.parseDouble(text) : Float.parseFloat(text);
  }

  private BigInteger wholeNumber(String literal, int radix) {
    if (literal.length() > 2000) {
      throw input.error("a whole number of " + literal.length() + " digits is too large");
    }
    return new BigInteger(radix == 10 ? literal : literal.substring(2), radix);
  }

  private String literal(long start, long end) {
    return input.text(start, end).replace("_", "");
  }

  private int digits(int radix) {
    int count = 0;
    for (int next = input.peek(); isDigit(next, radix) || next == '_'; next = input.peek()) {
      if (next != '_') {
        mantissa = mantissa * 10 + next - '0';
        count++;
      }
      input.skip();
    }
    if (count == 0) {
      throw input.expected("a digit");
    }
    digits += count;
    return count;
  }

  private int exponent() {
    input.skip();
    boolean negative = !input.accept("+") && input.accept("-");
    if (!isDigit(input.peek(), 10)) {
      throw input.expected("an exponent");
    }
    int exponent = 0;
    for (; isDigit(input.peek(), 10); input.skip()) {
      exponent = Math.min(exponent * 10 + input.peek() - '0', 100_000);
    }
    return negative ? -exponent : exponent;
  }

  private static boolean isDigit(int character, int radix) {
    return radix == 10
        ? character >= '0' && character <= '9'
        : Character.digit(character, radix) >= 0;
  }

  private void settle(Primitive found) {
    if (typeIsFixed && found != type) {
      throw input.error("an array of " + type + " cannot hold an element of type " + found);
    }
    type = found;
    typeIsFixed = true;
  }
}
