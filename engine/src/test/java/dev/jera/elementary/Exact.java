package dev.jera.elementary;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;

/** Reference values to about 30 digits, from Taylor series. */
final class Exact {
  private static final MathContext DIGITS = new MathContext(45);

  /** Enough to reduce the largest {@code double} by whole turns. */
  private static final MathContext MANY_DIGITS = new MathContext(400);

  private static final BigDecimal TURN =
      inverseAtan(5)
          .multiply(BigDecimal.valueOf(32))
          .subtract(inverseAtan(239).multiply(BigDecimal.valueOf(8)));
  private static final BigDecimal LOG_2 = logNearOne(TWO);

  private Exact() {}

  static BigDecimal exp(BigDecimal x) {
    int doublings = x.divide(LOG_2, 0, RoundingMode.HALF_EVEN).intValueExact();
    BigDecimal rest = x.subtract(LOG_2.multiply(BigDecimal.valueOf(doublings)), DIGITS);
    return series(ONE, rest, k -> k).multiply(TWO.pow(doublings, DIGITS));
  }

  static BigDecimal log(double x) {
    int doublings = (int) Math.rint(Math.log(x) / Math.log(2));
    return logNearOne(new BigDecimal(Math.scalb(x, -doublings)))
        .add(LOG_2.multiply(BigDecimal.valueOf(doublings)));
  }

  static BigDecimal sin(double x) {
    BigDecimal angle = reduce(x);
    return series(angle, angle.pow(2, DIGITS).negate(), k -> 2 * k * (2 * k + 1));
  }

  static BigDecimal cos(double x) {
    return series(ONE, reduce(x).pow(2, DIGITS).negate(), k -> (2 * k - 1) * 2 * k);
  }

  private static BigDecimal reduce(double x) {
    var angle = new BigDecimal(x);
    return angle.subtract(angle.divide(TURN, 0, RoundingMode.HALF_EVEN).multiply(TURN), DIGITS);
  }

  /** Each term is the one before, times the ratio, over its divisor. */
  private static BigDecimal series(
      BigDecimal first, BigDecimal ratio, UnaryOperator<Integer> divisor) {
    BigDecimal sum = first;
    BigDecimal term = first;
    for (int k = 1; k < 32; k++) {
      term = term.multiply(ratio).divide(BigDecimal.valueOf(divisor.apply(k)), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum;
  }

  private static BigDecimal logNearOne(BigDecimal x) {
    BigDecimal s = x.subtract(ONE).divide(x.add(ONE), DIGITS);
    return oddSeries(s, s.pow(2, DIGITS), 40, DIGITS).multiply(TWO);
  }

  private static BigDecimal inverseAtan(int n) {
    BigDecimal x = ONE.divide(BigDecimal.valueOf(n), MANY_DIGITS);
    return oddSeries(x, x.pow(2, MANY_DIGITS).negate(), 300, MANY_DIGITS);
  }

  /** The sum of {@code first * ratio**k / (2 k + 1)}. */
  private static BigDecimal oddSeries(
      BigDecimal first, BigDecimal ratio, int terms, MathContext digits) {
    BigDecimal sum = BigDecimal.ZERO;
    for (int k = terms - 1; k >= 0; k--) {
      sum = ONE.divide(BigDecimal.valueOf(2L * k + 1), digits).add(sum.multiply(ratio), digits);
    }
    return sum.multiply(first, digits);
  }
}
