package dev.jera.loops;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Primitive;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A constant plus multiples of signed locals, in wrapping 64-bit arithmetic.
 *
 * @param factors none is zero, and they keep the order in which they were added
 */
record Linear(Map<Local, Long> factors, long constant) {
  static Linear of(long constant) {
    return new Linear(Map.of(), constant);
  }

  static Linear of(Local local) {
    return new Linear(Map.of(local, 1L), 0);
  }

  boolean isConstant() {
    return factors.isEmpty();
  }

  long factor(Local local) {
    return factors.getOrDefault(local, 0L);
  }

  Linear plus(long amount) {
    return new Linear(factors, constant + amount);
  }

  /** This plus a multiple of another. */
  Linear plus(long multiple, Linear other) {
    var sum = new LinkedHashMap<>(factors);
    other.factors.forEach((local, factor) -> sum.merge(local, multiple * factor, Long::sum));
    sum.values().removeIf(factor -> factor == 0);
    return new Linear(sum, constant + multiple * other.constant);
  }

  Linear minus(Linear other) {
    return plus(-1, other);
  }

  Linear times(long multiple) {
    return of(0).plus(multiple, this);
  }

  Linear substitute(Local local, Linear value) {
    return plus(factor(local), value.minus(of(local)));
  }

  /** As an {@code i64}. */
  Term term() {
    Term sum = Terms.literal(constant);
    for (Map.Entry<Local, Long> entry : factors.entrySet()) {
      Term value = Terms.convert(Primitive.I64, entry.getKey());
      sum =
          entry.getValue() == -1
              ? Terms.subtract(sum, value)
              : Terms.add(Terms.multiply(value, Terms.literal(entry.getValue())), sum);
    }
    return sum;
  }
}
