package dev.jera.check;

import dev.jera.check.Aliases.Closure;
import dev.jera.check.Aliases.Owner;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Consumption at a call: what its arguments give up, and what its result may share. */
final class CallConsumption {
  private final Consumption outer;
  private final Ledger ledger;
  private final Leaves leaves;
  private final Map<Symbol, Member.Value> used;

  CallConsumption(Consumption outer, Map<Symbol, Member.Value> used) {
    this.outer = outer;
    this.ledger = outer.ledger;
    this.leaves = outer.leaves;
    this.used = used;
  }

  List<Aliases> check(Term.Apply apply) {
    List<Term> arguments = apply.arguments();
    List<List<Aliases>> values =
        apply.infix()
            ? Lists.map(arguments, outer::operand)
            : Lists.<Term, List<Aliases>>map(arguments.reversed(), outer::operand).reversed();
    Aliases function = outer.visit(apply.function()).getFirst();
    List<Type.Function> arrows = Types.arrows(apply.function().type());
    var observed = new ArrayList<List<Aliases>>();
    for (int i = 0; i < arguments.size(); i++) {
      observed.add(
          outer.consume(
              arguments.get(i),
              values.get(i),
              leaves.marked(arguments.get(i).type(), arrows.get(i).consumed())));
    }
    // What is only read must outlive the call.
    ledger.read(apply.function().span(), List.of(function));
    Lists.<Term, List<Aliases>>pairwise(
        arguments, observed, (argument, value) -> ledger.read(argument.span(), value));
    int count = leaves.count(apply.type());
    if (count == 0) {
      return List.of();
    }
    Aliases shared =
        Aliases.union(Lists.concat(List.of(function), Lists.flatMap(observed, value -> value)));
    Closure closure = function.closure();
    if (closure != null && closure.arity() > arguments.size()) {
      return List.of(
          new Aliases(
              shared.memory(), new Closure(closure.arity() - arguments.size(), closure.fresh())));
    }
    List<Boolean> fresh =
        Lists.zip(
            leaves.marked(
                apply.type(), function.freshAfter(arguments.size(), apply.function().type())),
            leaves.marked(apply.type(), freshByParametricity(apply, values)),
            Boolean::logicalOr);
    // The parts of a result may share memory with each other, if with nothing else.
    Aliases rest =
        shared.memory().isEmpty() && Collections.frequency(fresh, false) > 1
            ? Aliases.of(
                List.of(ledger.allocate("the result of a call", apply.span(), Owner.MAKER)))
            : shared;
    return Lists.map(fresh, isFresh -> isFresh ? Aliases.NONE : rest);
  }

  private Uniqueness freshByParametricity(Term.Apply apply, List<List<Aliases>> values) {
    Member.Value declared =
        apply.function() instanceof Term.Variable name ? used.get(name.symbol()) : null;
    return declared == null || declared.typeParameters().isEmpty()
        ? Uniqueness.NONE
        : new Parametricity(leaves, declared, apply.arguments(), values).fresh();
  }
}
