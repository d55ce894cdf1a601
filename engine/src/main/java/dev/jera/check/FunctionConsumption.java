package dev.jera.check;

import dev.jera.check.Aliases.Closure;
import dev.jera.check.Aliases.Memory;
import dev.jera.check.Aliases.Owner;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Consumption at the edge of a function: what it holds on to, and what its result may share. */
final class FunctionConsumption {
  private final Consumption outer;
  private final Ledger ledger;
  private final Leaves leaves;

  /** See {@link Member.Value#returnsGlobal}. */
  record Result(Definition definition, boolean returnsGlobal) {}

  FunctionConsumption(Consumption outer) {
    this.outer = outer;
    this.ledger = outer.ledger;
    this.leaves = outer.leaves;
  }

  /** The definition, with the freshness of its result inferred if no result type is written. */
  static Result check(Definition definition, Map<Symbol, Member.Value> used) {
    var consumption = new FunctionConsumption(new Consumption(used));
    if (definition.parameters().isEmpty()) {
      return new Result(definition, holdsGlobal(consumption.constant(definition)));
    }
    Aliases function =
        consumption.function(definition.parameters(), definition.body(), definition.fresh());
    Type type =
        withFresh(
            definition.type(),
            definition.parameters().size(),
            Objects.requireNonNull(function.closure()).fresh());
    var inferred =
        new Definition(
            definition.symbol(),
            definition.attributes(),
            definition.typeParameters(),
            definition.sizeParameters(),
            definition.parameters(),
            definition.body(),
            definition.fresh(),
            type);
    return new Result(inferred, holdsGlobal(List.of(function)));
  }

  private static boolean holdsGlobal(List<Aliases> leaves) {
    return leaves.stream()
        .filter(leaf -> leaf.closure() != null)
        .flatMap(leaf -> leaf.memory().stream())
        .anyMatch(memory -> memory.owner == Owner.PROGRAM);
  }

  private static Type withFresh(Type type, int arity, Uniqueness fresh) {
    var function = (Type.Function) type;
    return arity == 1
        ? Types.withResult(function, function.result(), fresh)
        : Types.withResult(
            function, withFresh(function.result(), arity - 1, fresh), function.fresh());
  }

  private List<Aliases> constant(Definition definition) {
    if (definition.fresh() != null && definition.fresh().any()) {
      throw new Rejection(
          new Diagnostic(
                  Kind.CONSUMPTION,
                  definition.symbol().span(),
                  "the constant `"
                      + definition.symbol()
                      + "` is shared by all its uses, so its type cannot be marked with `*`")
              .hint("remove the `*`"));
    }
    ledger.enter("definition");
    return outer.visit(definition.body());
  }

  /** The aliases of a function: what it reads from outside, less the globals it does not return. */
  Aliases function(List<Pattern> parameters, Term body, @Nullable Uniqueness declared) {
    Ledger.Frame frame = ledger.enter("function");
    for (Pattern parameter : parameters) {
      visitSizes(parameter.type());
      outer.bind(parameter, outer.parameter(parameter, _ -> false));
    }
    List<Aliases> result = outer.visit(body);
    List<Type> types = Leaves.types(body.type());
    Uniqueness fresh = declared;
    if (fresh == null) {
      fresh =
          leaves.marks(
              body.type(),
              Lists.tabulate(
                  result.size(),
                  i ->
                      !(types.get(i) instanceof Type.Function)
                          && foreign(result.get(i), frame) == null
                          && Aliases.sharedWithOthers(result, i) == null));
    } else {
      requireFresh(body, result, leaves.marked(body.type(), fresh), frame);
    }
    ledger.leave();
    Set<Memory> returned = Aliases.union(result).memory();
    return new Aliases(
        new LinkedHashSet<>(
            Lists.filter(
                frame.read.keySet(),
                memory -> memory.owner != Owner.PROGRAM || returned.contains(memory))),
        new Closure(parameters.size(), fresh));
  }

  /** The sizes in a parameter's type may be evaluated at any time, so they consume nothing. */
  private void visitSizes(Type type) {
    ledger.enter("size");
    for (Term size : Types.sizes(type)) {
      if (!Sizes.isExpressible(size)) {
        outer.visit(size);
      }
    }
    ledger.leave();
  }

  /** Some memory of a leaf that a frame could not consume, if it has any. */
  private static @Nullable Memory foreign(Aliases leaf, Ledger.Frame frame) {
    return leaf.memory().stream()
        .filter(memory -> memory.owner != Owner.MAKER || !frame.owns(memory))
        .findFirst()
        .orElse(null);
  }

  private static void requireFresh(
      Term body, List<Aliases> result, List<Boolean> marked, Ledger.Frame frame) {
    for (int i = 0; i < result.size(); i++) {
      Memory foreign = marked.get(i) ? foreign(result.get(i), frame) : null;
      if (foreign != null) {
        throw Consumption.refusal(
            Operands.last(body),
            "the result is marked with `*`, but may share memory with "
                + foreign.name
                + ", which the function does not own",
            foreign);
      }
      Memory shared = marked.get(i) ? Aliases.sharedWithOthers(result, i) : null;
      if (shared != null) {
        throw Consumption.refusal(
            Operands.last(body),
            "a part of the result is marked with `*`, but may share memory with another part",
            shared);
      }
    }
  }
}
