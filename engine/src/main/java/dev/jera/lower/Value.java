package dev.jera.lower;

import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.List;

/** Where a core variable lives: in a term, or in memory. */
public sealed interface Value permits Value.Scalar, View {
  record Scalar(Term term) implements Value {}

  static List<Value> of(List<? extends Term> terms) {
    return Lists.map(terms, Scalar::new);
  }

  /** The terms of values that are all scalars. */
  static List<Term> terms(List<Value> values) {
    return Lists.map(values, value -> ((Scalar) value).term());
  }
}
