package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Lambda;
import dev.jera.core.Type;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Supplier;

/** Writes the differentiation intrinsics as nodes for a later pass to expand. */
final class Derivatives {
  private final Emitter out;
  private final Combinators combinators;

  Derivatives(Emitter out, Combinators combinators) {
    this.out = out;
    this.combinators = combinators;
  }

  Value forward(Value function, Value point, Value direction, Supplier<Layout> result) {
    Combinators.Traced traced = combinators.trace(point, function::apply);
    List<Type> types = resultTypes(traced, point, result);
    var derivative =
        new Derivative(
            Derivative.Mode.FORWARD,
            traced.lambda(),
            point.leaves(),
            direction.leaves(),
            out.site());
    return Value.tuple(List.of(traced.result(), traced.result()))
        .with(out.let("derivative", Lists.concat(types, types), derivative));
  }

  Value reverse(Value function, Value point, Value weights) {
    Lambda lambda = combinators.trace(point, function::apply).lambda();
    Value model = Value.tuple(List.of(weights, point));
    var derivative =
        new Derivative(
            Derivative.Mode.REVERSE, lambda, point.leaves(), weights.leaves(), out.site());
    return model.with(out.let("derivative", Lists.map(model.leaves(), Atom::type), derivative));
  }

  /** The function gives a tape and a result, and {@code backward} takes a pair shaped like them. */
  Value custom(Value function, Value backward, Value point, Supplier<Layout> pair) {
    Combinators.Traced traced = combinators.trace(point, function::apply);
    Value model =
        traced.result().with(Builder.variables("model", resultTypes(traced, point, pair)));
    var custom =
        new Expression.CustomAdjoint(
            traced.lambda(),
            model.part(0).leaves().size(),
            combinators.trace(model, backward::apply).lambda(),
            point.leaves());
    return model
        .part(1)
        .with(out.let("result", Lists.map(model.part(1).leaves(), Atom::type), custom));
  }

  private List<Type> resultTypes(Combinators.Traced traced, Value point, Supplier<Layout> result) {
    return combinators.typesOutside(
        traced.lambda(),
        result,
        () -> Combinators.dimensions(out.inline(traced.lambda(), point.leaves())));
  }
}
