package dev.jera.syntax;

import java.math.BigInteger;

/** Integers written like {@code 0rXIV}. */
final class RomanNumerals {
  /** Stands where a positional notation has its radix. */
  static final int RADIX = 0;

  private static final int[] VALUES = {0, 1, 5, 10, 50, 100, 500, 1000};

  private RomanNumerals() {}

  /** The value of a letter, or 0 if it has none. */
  static int digit(char letter) {
    return VALUES["IVXLCDM".indexOf(letter) + 1];
  }

  static BigInteger value(String letters) {
    long total = 0;
    for (int at = 0; at < letters.length(); at++) {
      int digit = digit(letters.charAt(at));
      total += at + 1 < letters.length() && digit < digit(letters.charAt(at + 1)) ? -digit : digit;
    }
    return BigInteger.valueOf(total);
  }
}
