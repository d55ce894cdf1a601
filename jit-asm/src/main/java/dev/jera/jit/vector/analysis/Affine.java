package dev.jera.jit.vector.analysis;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Constant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An {@code i64} as a sum of multiples of loop indices, an invariant term and a constant.
 *
 * @param factors invariant terms, by index
 */
public record Affine(Map<Local, Term> factors, Term invariant, long constant) {
  static Affine of(Term invariant) {
    return invariant instanceof Term.Literal(Constant value)
        ? new Affine(Map.of(), Terms.ZERO, value.bits())
        : new Affine(Map.of(), invariant, 0);
  }

  static Affine index(Local index) {
    return new Affine(Map.of(index, Terms.ONE), Terms.ZERO, 0);
  }

  public boolean isInvariant() {
    return factors.isEmpty();
  }

  public Term factor(Local index) {
    return factors.getOrDefault(index, Terms.ZERO);
  }

  /** The value when all indices are zero. */
  public Term origin() {
    return constant == 0 ? invariant : Terms.add(invariant, Terms.literal(constant));
  }

  public Term term() {
    Term sum = origin();
    for (Map.Entry<Local, Term> entry : factors.entrySet()) {
      sum = Terms.add(sum, Terms.multiply(entry.getKey(), entry.getValue()));
    }
    return sum;
  }

  public Affine without(Local index) {
    var others = new LinkedHashMap<>(factors);
    others.remove(index);
    return new Affine(others, invariant, constant);
  }

  Affine plus(Affine other) {
    var sum = new LinkedHashMap<>(factors);
    other.factors.forEach((index, factor) -> sum.merge(index, factor, Terms::add));
    return new Affine(sum, Terms.add(invariant, other.invariant), constant + other.constant);
  }

  Affine times(Term by) {
    var scaled = new LinkedHashMap<>(factors);
    scaled.replaceAll((_, factor) -> product(factor, by));
    return by instanceof Term.Literal(Constant value)
        ? new Affine(scaled, product(invariant, by), constant * value.bits())
        : new Affine(scaled, product(origin(), by), 0);
  }

  private static Term product(Term a, Term b) {
    return a instanceof Term.Literal(Constant x) && b instanceof Term.Literal(Constant y)
        ? Terms.literal(x.bits() * y.bits())
        : Terms.multiply(a, b);
  }
}
