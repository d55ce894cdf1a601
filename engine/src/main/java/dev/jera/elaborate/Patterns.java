package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.typed.Pattern;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Binds and tests patterns. */
final class Patterns {
  private final Emitter out;

  Patterns(Emitter out) {
    this.out = out;
  }

  /** A name for the variables that hold what the pattern matches. */
  static String name(Pattern pattern) {
    return pattern instanceof Pattern.Variable variable ? variable.symbol().name() : "part";
  }

  /** Binds the pattern's names, given that it matches. */
  void bind(Pattern pattern, Value value, Environment environment) {
    if (pattern instanceof Pattern.Variable variable) {
      environment.bind(variable.symbol(), value);
    } else {
      forEachPart(pattern, value, (inner, part) -> bind(inner, part, environment));
    }
  }

  /** Whether the pattern matches. Every payload is present, so all may be tested at once. */
  Atom test(Pattern pattern, Value value) {
    List<Atom> conditions = new ArrayList<>();
    if (pattern instanceof Pattern.Scalar scalar) {
      conditions.add(out.compute(Operator.EQUAL, value.atom(), Atom.of(scalar.value().constant())));
    } else if (pattern instanceof Pattern.Constructor sum
        && ((Value.Group) value).parts().size() > 2) {
      conditions.add(
          out.equal(
              value.part(0).atom(), Atom.of(Primitive.I32, Evaluator.tag(sum.type(), sum.name()))));
    }
    forEachPart(pattern, value, (inner, part) -> conditions.add(test(inner, part)));
    return conditions.stream().reduce(Emitter.TRUE, out::and);
  }

  private static void forEachPart(Pattern pattern, Value value, BiConsumer<Pattern, Value> action) {
    switch (pattern) {
      case Pattern.Variable _, Pattern.Wildcard _, Pattern.Scalar _ -> {}
      case Pattern.Product product ->
          product
              .fields()
              .forEach(
                  (name, field) ->
                      action.accept(
                          field, value.part(Evaluator.fieldPosition(product.type(), name))));
      case Pattern.Constructor sum ->
          Lists.pairwise(
              sum.payload(),
              ((Value.Group) value.part(Evaluator.tag(sum.type(), sum.name()) + 1)).parts(),
              action);
    }
  }
}
