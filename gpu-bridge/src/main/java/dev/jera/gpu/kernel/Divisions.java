package dev.jera.gpu.kernel;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.SELECT;
import static dev.jera.scalar.Operator.SHIFT_RIGHT;
import static dev.jera.scalar.Operator.SUBTRACT;
import static dev.jera.scalar.Primitive.I64;
import static dev.jera.scalar.Primitive.U32;
import static dev.jera.scalar.Primitive.U64;

import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Integer division during partial evaluation. A GPU has no instruction for it, so it is dear. */
record Divisions(Algebra algebra, Knowledge known) {
  /** The result, unless it is that of a truncating division which the device must do. */
  @Nullable Term apply(Operator operator, Term a, Term b) {
    boolean quotient = operator == Operator.DIVIDE || operator == Operator.QUOTIENT;
    boolean floors = operator == Operator.DIVIDE || operator == Operator.MODULO;
    boolean natural =
        a.type().isUnsigned() || (known.range(a).isNatural() && known.range(b).isNatural());
    if (b instanceof Term.Literal(Constant divisor) && divisor.bits() > 0) {
      Term simpler = floors || natural ? evident(quotient, a, divisor.bits()) : null;
      if (simpler != null) {
        return simpler;
      }
      if ((natural || !floors) && (a.type() != U64 || known.range(a).isNatural())) {
        Term whole = multiplied(a, divisor.bits());
        return quotient ? whole : remainder(a, b, whole);
      }
    }
    if (!floors) {
      return null;
    }
    Term truncated = algebra.apply(quotient ? Operator.QUOTIENT : Operator.REMAINDER, a, b);
    return natural ? truncated : floor(quotient, a, b, truncated);
  }

  private Term floor(boolean quotient, Term a, Term b, Term truncated) {
    Term zero = Terms.literal(a.type(), 0);
    Term remainder = algebra.apply(Operator.REMAINDER, a, b);
    Term opposite =
        algebra.apply(
            Operator.XOR, algebra.apply(LESS, remainder, zero), algebra.apply(LESS, b, zero));
    Term low = algebra.apply(AND, algebra.apply(Operator.NOT_EQUAL, remainder, zero), opposite);
    Term adjusted = algebra.apply(ADD, truncated, quotient ? Terms.literal(a.type(), -1) : b);
    Term result = algebra.apply(SELECT, low, adjusted, truncated);
    if (!quotient && known.range(b).low() > 0) {
      known.bound(result, new Range(0, known.range(b).high() - 1));
    }
    return result;
  }

  /** The quotient, rounded down, or the modulus, where the dividend's form all but gives it. */
  private @Nullable Term evident(boolean quotient, Term a, long divisor) {
    Linear sum = known.form(a);
    if (a.type() == I64 && known.isExact(sum)) {
      // (d q + r) / d = q + k, if k d <= r < (k + 1) d
      Linear whole = sum.over(divisor);
      Linear rest = sum.minus(whole.times(divisor));
      Range range = known.range(rest);
      long turns = Math.floorDiv(range.low(), divisor);
      if (turns == Math.floorDiv(range.high(), divisor)) {
        return known.name(quotient ? whole.plus(turns) : rest.plus(-turns * divisor));
      }
      // (g x + r) / (g d) = x / d, if 0 <= r < g
      long common = sum.commonDivisor(divisor);
      if (common > 1) {
        Operator operator = quotient ? Operator.DIVIDE : Operator.MODULO;
        Term reduced =
            algebra.apply(operator, known.name(sum.over(common)), Terms.literal(divisor / common));
        return quotient
            ? reduced
            : known.name(
                known.form(reduced).times(common).plus(Math.floorMod(sum.constant(), common)));
      }
    }
    if (Long.bitCount(divisor) == 1) {
      return quotient
          ? algebra.apply(
              SHIFT_RIGHT, a, Terms.literal(a.type(), Long.numberOfTrailingZeros(divisor)))
          : algebra.apply(AND, a, Terms.literal(a.type(), divisor - 1));
    }
    boolean nearby =
        divisor < Long.MAX_VALUE / 2 && known.range(a).within(new Range(-divisor, 2 * divisor - 1));
    return !quotient && nearby && a.type() == I64 ? wrapOnce(a, divisor) : null;
  }

  private Term wrapOnce(Term a, long divisor) {
    Term size = Terms.literal(divisor);
    Term lowered =
        algebra.apply(SELECT, algebra.apply(LESS, a, size), a, algebra.apply(SUBTRACT, a, size));
    Term wrapped =
        algebra.apply(
            SELECT, algebra.apply(LESS, a, Terms.ZERO), algebra.apply(ADD, a, size), lowered);
    known.bound(wrapped, new Range(0, divisor - 1));
    return wrapped;
  }

  /**
   * The truncated quotient, by a multiplication. For a magnitude up to 2<sup>n</sup> and a divisor
   * up to 2<sup>l</sup>, the reciprocal rounded up to n + l places errs by too little to matter.
   */
  private Term multiplied(Term a, long divisor) {
    if (divisor == 1) {
      return a;
    }
    Range range = known.range(a);
    Primitive word = range.fits(Primitive.I32) && divisor <= Integer.MAX_VALUE ? U32 : U64;
    int places = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
    BigInteger scale = BigInteger.ONE.shiftLeft(word.bits() - 1 + places);
    long reciprocal =
        scale.subtract(BigInteger.ONE).divide(BigInteger.valueOf(divisor)).longValue() + 1;
    Term signed = algebra.convert(word == U32 ? Primitive.I32 : I64, a);
    Term magnitude =
        algebra.convert(word, range.isNatural() ? a : algebra.apply(Operator.ABS, signed));
    Term high = algebra.apply(Operator.MULTIPLY_HIGH, magnitude, Terms.literal(word, reciprocal));
    Term whole =
        algebra.convert(
            signed.type(), algebra.apply(SHIFT_RIGHT, high, Terms.literal(word, places - 1)));
    if (!range.isNatural()) {
      Term negative = algebra.apply(LESS, signed, Terms.literal(signed.type(), 0));
      whole = algebra.apply(SELECT, negative, algebra.apply(Operator.NEGATE, whole), whole);
    }
    known.bound(whole, new Range(range.low() / divisor, range.high() / divisor));
    return algebra.convert(a.type(), whole);
  }

  /** It is given a local of its own, since as a sum it would lose its range in larger ones. */
  private Term remainder(Term a, Term b, Term quotient) {
    long most = known.range(b).high() - 1;
    var range = new Range(known.range(a).isNatural() ? 0 : -most, most);
    Primitive type = a.type() != I64 ? a.type() : range.fits(Primitive.I32) ? Primitive.I32 : U64;
    Term product =
        algebra.apply(Operator.MULTIPLY, algebra.convert(type, quotient), algebra.convert(type, b));
    Term remainder = algebra.apply(SUBTRACT, algebra.convert(type, a), product);
    known.bound(remainder, range);
    return algebra.convert(a.type(), remainder);
  }
}
