package dev.jera.jit.vector.analysis;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.not;
import static dev.jera.imp.Terms.or;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;
import static dev.jera.scalar.Primitive.BOOL;
import static dev.jera.scalar.Primitive.F16;
import static dev.jera.scalar.Primitive.F32;
import static dev.jera.scalar.Primitive.F64;
import static dev.jera.scalar.Primitive.I32;
import static dev.jera.scalar.Primitive.I64;
import static dev.jera.scalar.Primitive.U32;
import static dev.jera.scalar.Primitive.U64;

import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Spells out, bit for bit, the operations for which some machine has no vector instruction. One
 * operator is borrowed for the purpose: {@code TRUNCATE} to an {@code i32} is Java's cast.
 */
public final class Expansions {
  private static final long SMALL = 1 << 30;

  private static final long LARGE_DIVISOR = 1 << 12;

  /** Adding this rounds a small {@code f32} to a whole number, which is then in its lowest bits. */
  private static final float SHIFTER = 0x1.8p23f;

  /** The excess outweighs all rounding, and moves no quotient of 32-bit integers to the next. */
  private static final Term JUST_OVER_ONE = new Term.Literal(Constant.ofFloat(F64, 1 + 0x1p-40));

  private final Variation variation;
  private final UnaryOperator<Term> share;

  /** AVX-512 has instructions that make floats of {@code i64}. */
  private final boolean convertsLongs;

  /** The term stands for the original if every lane passes the guard. If not, go lane by lane. */
  public record Expansion(Term guard, Term term) {}

  private record Division(Term quotient, Term remainder) {}

  /** The last argument gives a stand-in for a term that is about to be used more than once. */
  public Expansions(Variation variation, int vectorBytes, UnaryOperator<Term> share) {
    this.convertsLongs = VectorCosts.isAvx512(vectorBytes);
    this.variation = variation;
    this.share = share;
  }

  /** Nothing, if the operation is an instruction as it stands. */
  public Optional<Expansion> of(Term.Apply term) {
    List<Term> operands = term.operands();
    Term a = operands.getFirst();
    Term b = operands.getLast();
    Operator operator = term.operator();
    Primitive type = operands.get(operator.typedOperand()).type();
    if (type == BOOL) {
      return logic(term, a, b);
    }
    return switch (operator) {
      case MIN, MAX -> type.isFloat() ? always(extreme(operator, a, b)) : Optional.empty();
      case ABS ->
          type.isUnsigned()
              ? always(a)
              : type == I64
                  ? always(apply(Operator.MAX, a, apply(Operator.NEGATE, a)))
                  : Optional.empty();
      case FMA -> type.isFloat() ? Optional.empty() : always(add(multiply(a, operands.get(1)), b));
      case SHIFT_LEFT, SHIFT_RIGHT -> shift(operator, a, b);
      case MULTIPLY_HIGH -> type.bits() == Long.SIZE ? never(term) : always(multiplyHigh(a, b));
      case DIVIDE, MODULO, QUOTIENT, REMAINDER ->
          type.isFloat() ? Optional.empty() : division(operator, a, b);
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL -> narrowed(term);
      case CONVERT -> narrowed(term).or(() -> conversion(term, a));
      case REINTERPRET -> term.type() == BOOL ? always(convert(BOOL, a)) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Optional<Expansion> logic(Term.Apply term, Term a, Term b) {
    return switch (term.operator()) {
      case EQUAL -> always(not(apply(Operator.XOR, a, b)));
      case NOT_EQUAL -> always(apply(Operator.XOR, a, b));
      case LESS -> always(and(not(a), b));
      case LESS_OR_EQUAL -> always(or(not(a), b));
      case MIN -> always(and(a, b));
      case MAX -> always(or(a, b));
      case SELECT -> {
        Term then = term.operands().get(1);
        yield always(then.equals(TRUE) ? or(a, b) : or(and(then, a), and(b, not(a))));
      }
      case CONVERT, REINTERPRET ->
          always(select(a, literal(term.type(), 1), literal(term.type(), 0)));
      default -> Optional.empty();
    };
  }

  private static Term extreme(Operator operator, Term a, Term b) {
    Term beaten = operator == Operator.MIN ? less(b, a) : less(a, b);
    boolean number = a instanceof Term.Literal(Constant value) && !Double.isNaN(value.asDouble());
    return select(number ? beaten : or(beaten, apply(Operator.NOT_EQUAL, a, a)), b, a);
  }

  /** A vector takes the count modulo the lane's width, where the language has 32. */
  private static Optional<Expansion> shift(Operator operator, Term a, Term count) {
    Primitive type = a.type();
    if (type.bits() >= Integer.SIZE
        || (count instanceof Term.Literal(Constant by)
            && by.bits() >= 0
            && by.bits() < type.bits())) {
      return Optional.empty();
    }
    Primitive word = type.isSigned() ? I32 : U32;
    return always(convert(type, apply(operator, convert(word, a), convert(word, count))));
  }

  private static Term multiplyHigh(Term a, Term b) {
    Primitive type = a.type();
    Primitive wide = type.bits() == Integer.SIZE ? U64 : U32;
    Term product = multiply(convert(wide, a), convert(wide, b));
    return convert(type, shiftRight(product, type.bits()));
  }

  /** An {@code f64} quotient of 32-bit integers is never rounded across a whole number. */
  private Optional<Expansion> division(Operator operator, Term a, Term b) {
    Primitive type = a.type();
    boolean floors = operator == Operator.DIVIDE || operator == Operator.MODULO;
    boolean remains = operator == Operator.MODULO || operator == Operator.REMAINDER;
    if ((floors || type.isUnsigned())
        && b instanceof Term.Literal(Constant by)
        && by.bits() > 0
        && Long.bitCount(by.bits()) == 1) {
      return always(
          remains
              ? apply(Operator.AND, a, literal(type, by.bits() - 1))
              : shiftRight(a, Long.numberOfTrailingZeros(by.bits())));
    }
    if (type.bits() != Integer.SIZE) {
      boolean wide = type.bits() == Long.SIZE;
      Primitive word = wide ? U32 : I32;
      Term fits = wide ? isBelow(apply(Operator.OR, a, b), Integer.SIZE) : TRUE;
      return Optional.of(
          new Expansion(fits, convert(type, apply(operator, convert(word, a), convert(word, b)))));
    }
    if ((floors || type.isUnsigned())
        && b instanceof Term.Literal(Constant by)
        && by.bits() > 0
        && by.bits() <= Integer.MAX_VALUE) {
      Division division =
          by.bits() < LARGE_DIVISOR ? inTwoSteps(a, by.bits()) : byEstimate(a, by.bits());
      return always(remains ? division.remainder() : division.quotient());
    }
    Term exact =
        variation.of(b).isUniform()
            ? multiply(convert(F64, a), apply(Operator.DIVIDE, JUST_OVER_ONE, convert(F64, b)))
            : apply(Operator.DIVIDE, convert(F64, a), convert(F64, b));
    Term truncated = convert(type, new Term.Apply(Operator.TRUNCATE, I32, List.of(exact)));
    Term unit = literal(type, type.isSigned() ? -1 : 1);
    Term overflowing = type.isSigned() ? apply(Operator.NEGATE, a) : a;
    boolean safe = b instanceof Term.Literal && !b.equals(unit);
    Term quotient = share.apply(safe ? truncated : select(equal(b, unit), overflowing, truncated));
    if (!floors || type.isUnsigned()) {
      return always(remains ? subtract(a, multiply(quotient, b)) : quotient);
    }
    Term zero = literal(type, 0);
    Term rest = share.apply(subtract(a, multiply(quotient, b)));
    Term wrongSide =
        and(apply(Operator.NOT_EQUAL, rest, zero), less(apply(Operator.XOR, rest, b), zero));
    return always(
        remains
            ? select(wrongSide, add(rest, b), rest)
            : select(wrongSide, subtract(quotient, literal(type, 1)), quotient));
  }

  /** A quotient below 2^20 is found in {@code f32} to within 5/8, so at most one too high. */
  private Division byEstimate(Term a, long divisor) {
    Primitive type = a.type();
    int halvings = type.isSigned() ? 0 : 1;
    Term scale = new Term.Literal(Constant.ofFloat(F32, (1.0 + halvings) / (double) divisor));
    Term dividend = convert(F32, convert(I32, type.isSigned() ? a : shiftRight(a, halvings)));
    Term shifted = add(multiply(dividend, scale), new Term.Literal(Constant.ofFloat(F32, SHIFTER)));
    Term quotient =
        share.apply(
            subtract(
                new Term.Apply(Operator.REINTERPRET, type, List.of(shifted)),
                literal(type, Float.floatToIntBits(SHIFTER))));
    Term rest = share.apply(subtract(a, multiply(quotient, literal(type, divisor))));
    Term excess = convert(type, shiftRight(convert(I32, rest), Integer.SIZE - 1));
    return new Division(
        add(quotient, excess), add(rest, apply(Operator.AND, excess, literal(type, divisor))));
  }

  /**
   * Divides by a large multiple first. What that leaves has 13 bits, so a product by the reciprocal
   * fits.
   */
  private Division inTwoSteps(Term a, long divisor) {
    Primitive type = a.type();
    int doublings = Long.numberOfLeadingZeros(divisor) - Long.numberOfLeadingZeros(LARGE_DIVISOR);
    Division first = byEstimate(a, divisor << doublings);
    Term rest = share.apply(first.remainder());
    int places = 2 * Long.numberOfTrailingZeros(2 * LARGE_DIVISOR) - doublings;
    Term reciprocal = literal(type, Math.ceilDiv(1L << places, divisor));
    Term more = shiftRight(multiply(rest, reciprocal), places);
    return new Division(
        add(apply(Operator.SHIFT_LEFT, first.quotient(), literal(type, doublings)), more),
        subtract(rest, multiply(more, literal(type, divisor))));
  }

  /** Compares small {@code i64} indices, or makes floats of them, in 32-bit lanes. */
  private Optional<Expansion> narrowed(Term.Apply term) {
    if (term.type().isInteger() || term.type() == F16) {
      return Optional.empty();
    }
    Term biased = literal(0);
    for (Term operand : term.operands()) {
      Spread spread = variation.of(operand);
      boolean large = operand instanceof Term.Literal(Constant value) && value.bits() / SMALL != 0;
      if (operand.type() != I64
          || large
          || spread.kind() != Spread.Kind.STEPPED
          || spread.step() / (1 << 20) != 0) {
        return Optional.empty();
      }
      if (!(operand instanceof Term.Literal)) {
        biased = apply(Operator.OR, biased, add(variation.firstLane(operand), literal(SMALL)));
      }
    }
    List<Term> narrow = Lists.map(term.operands(), operand -> convert(I32, operand));
    return Optional.of(
        new Expansion(
            isBelow(biased, Integer.SIZE - 1),
            new Term.Apply(term.operator(), term.type(), narrow)));
  }

  private Optional<Expansion> conversion(Term.Apply term, Term a) {
    Primitive from = a.type();
    Primitive to = term.type();
    if (from == F16 || to == F16) {
      return never(term);
    }
    if (to == BOOL) {
      return always(apply(Operator.NOT_EQUAL, a, literal(from, 0)));
    }
    if (from.isFloat() == to.isFloat() || from == I32 || (from == I64 && convertsLongs)) {
      return Optional.empty();
    }
    if (from.isFloat()) {
      Term fits = less(apply(Operator.ABS, a), literal(from, 1L << (Integer.SIZE - 1)));
      Term truncated = convert(to, new Term.Apply(Operator.TRUNCATE, I32, List.of(a)));
      return Optional.of(new Expansion(fits, truncated));
    }
    if (from.bits() < Integer.SIZE) {
      return always(convert(to, convert(I32, a)));
    }
    if (from == U32) {
      return always(to == F64 ? unsignedToDouble(a) : unsignedToFloat(a));
    }
    return always(to == F64 ? longToDouble(a) : convert(F32, convert(F64, roundedToOdd(a))));
  }

  private static Term unsignedToDouble(Term a) {
    return add(
        convert(F64, convert(I32, apply(Operator.XOR, a, literal(U32, 1L << 31)))),
        literal(F64, 1L << 31));
  }

  /** Both halves convert exactly, so that only their sum is rounded. */
  private static Term unsignedToFloat(Term a) {
    Term high = convert(F32, convert(I32, shiftRight(a, Short.SIZE)));
    Term low = convert(F32, convert(I32, apply(Operator.AND, a, literal(U32, 0xffff))));
    return add(multiply(high, literal(F32, 1 << Short.SIZE)), low);
  }

  /** Each half becomes the mantissa of a power of two, which is then taken away. */
  private static Term longToDouble(Term a) {
    long sign = a.type().isSigned() ? 1L << 31 : 0;
    Term bits = convert(U64, a);
    Term high =
        apply(
            Operator.XOR,
            shiftRight(bits, Integer.SIZE),
            literal(U64, Double.doubleToLongBits(0x1p84) | sign));
    Term low =
        apply(
            Operator.OR,
            apply(Operator.AND, bits, literal(U64, 0xffff_ffffL)),
            literal(U64, Double.doubleToLongBits(0x1p52)));
    Term bias = new Term.Literal(Constant.ofFloat(F64, 0x1p84 + 0x1p32 * (double) sign + 0x1p52));
    return add(subtract(asDouble(high), bias), asDouble(low));
  }

  /** A number that an {@code f64} holds exactly and that rounds to the same {@code f32}. */
  private static Term roundedToOdd(Term a) {
    Term lost = literal(a.type(), 0x7ff);
    Term sticky = apply(Operator.OR, a, add(apply(Operator.AND, a, lost), lost));
    Term odd = apply(Operator.AND, sticky, literal(a.type(), ~0x7ffL));
    Term magnitude = a.type().isSigned() ? add(a, literal(1L << 52)) : a;
    return select(isBelow(magnitude, 53), a, odd);
  }

  private static Term asDouble(Term bits) {
    return new Term.Apply(Operator.REINTERPRET, F64, List.of(bits));
  }

  /** Whether 64 bits, taken as unsigned, are less than a power of two. */
  private static Term isBelow(Term a, int power) {
    return equal(shiftRight(convert(U64, a), power), literal(U64, 0));
  }

  private static Term shiftRight(Term a, int count) {
    return apply(Operator.SHIFT_RIGHT, a, literal(a.type(), count));
  }

  private static Optional<Expansion> always(Term term) {
    return Optional.of(new Expansion(TRUE, term));
  }

  private static Optional<Expansion> never(Term term) {
    return Optional.of(new Expansion(FALSE, term));
  }
}
