package dev.jera.scalar;

/** The error and gamma functions, which the JDK lacks, from their textbook expansions. */
final class SpecialFunctions {
  /** The terms of Stirling's series: {@code B(2k) / (2k (2k - 1))}. */
  private static final double[] STIRLING = {
    1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156
  };

  /** From here up, Stirling's series is exact to the last place. */
  private static final double ASYMPTOTIC = 12;

  private SpecialFunctions() {}

  static double erf(double x) {
    if (Math.abs(x) >= 1) {
      return Math.copySign(1 - erfc(Math.abs(x)), x);
    }
    double sum = 0;
    for (int k = 24; k >= 0; k--) {
      sum = 1.0 / (2 * k + 1) - sum * x * x / (k + 1);
    }
    return x * sum * (2 / Math.sqrt(Math.PI));
  }

  static double erfc(double x) {
    if (x > 30) {
      return 0;
    }
    if (x >= 1) {
      double fraction = x;
      for (int k = 16 + (int) (240 / (x * x)); k > 0; k--) {
        fraction = x + 0.5 * k / fraction;
      }
      // The square of a float is exact in a double.
      double head = (float) x;
      double gaussian = StrictMath.exp(-head * head) * StrictMath.exp((head - x) * (head + x));
      return gaussian / (fraction * Math.sqrt(Math.PI));
    }
    return 1 - erf(x);
  }

  static double gamma(double x) {
    if (x == 0 || x > 172) {
      return x * x == 0 ? 1 / x : Double.POSITIVE_INFINITY;
    }
    if (x < 0 && x == Math.rint(x)) {
      return Double.NaN;
    }
    if (x < -1) {
      return -Math.PI / (x * sinPi(x)) / gamma(-x);
    }
    if (x == Math.rint(x)) {
      double factorial = 1;
      for (int k = 2; k < x; k++) {
        factorial *= k;
      }
      return factorial;
    }
    double product = 1;
    double z = x;
    for (; z < ASYMPTOTIC; z++) {
      product *= z;
    }
    double root = StrictMath.pow(z, (z - 0.5) / 2);
    double rest = StrictMath.exp(-z) * StrictMath.exp(stirling(z)) * Math.sqrt(2 * Math.PI);
    return root * rest * root / product;
  }

  static double logGamma(double x) {
    if (Double.isInfinite(x) || (x <= 0 && x == Math.rint(x))) {
      return Double.POSITIVE_INFINITY;
    }
    if (Math.abs(x) < 0x1p-60) {
      return -StrictMath.log(Math.abs(x));
    }
    if (x < -ASYMPTOTIC) {
      return StrictMath.log(Math.PI / Math.abs(x * sinPi(x))) - logGamma(-x);
    }
    return x < ASYMPTOTIC
        ? StrictMath.log(Math.abs(gamma(x)))
        : (x - 0.5) * (StrictMath.log(x) - 1) + (StrictMath.log(2 * Math.PI) - 1) / 2 + stirling(x);
  }

  private static double stirling(double x) {
    double sum = 0;
    for (int k = STIRLING.length - 1; k >= 0; k--) {
      sum = STIRLING[k] + sum / (x * x);
    }
    return sum / x;
  }

  private static double sinPi(double x) {
    double whole = Math.rint(x);
    return (whole % 2 == 0 ? 1 : -1) * StrictMath.sin(Math.PI * (x - whole));
  }
}
