package dev.jera.syntax;

import dev.jera.scalar.Primitive;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A scalar as written, with its type suffix if it has one. Its range is not yet checked. */
public sealed interface Literal {
  /** An integer or a character. The suffix may be a float type. Negative only in a pattern. */
  record Whole(BigInteger value, @Nullable Primitive suffix) implements Literal {}

  /** A number with a point or an exponent. Infinite if it is too large for {@code f64}. */
  record Fractional(double value, @Nullable Primitive suffix) implements Literal {}

  /** {@code true} or {@code false}. */
  record Truth(boolean value) implements Literal {}
}
