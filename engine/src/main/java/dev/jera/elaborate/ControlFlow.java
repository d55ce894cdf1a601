package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.typed.LoopForm;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Branches, matches and loops. */
final class ControlFlow {
  private final Evaluator evaluator;
  private final Emitter out;

  ControlFlow(Evaluator evaluator, Emitter out) {
    this.evaluator = evaluator;
    this.out = out;
  }

  Value branch(Term.If branch, Environment environment) {
    return choose(
        evaluator.atom(branch.condition(), environment),
        () -> evaluator.evaluate(branch.whenTrue(), environment.child()),
        () -> evaluator.evaluate(branch.whenFalse(), environment.child()),
        Sizes.layout(branch.type(), environment));
  }

  Value match(Term.Match match, Environment environment) {
    Value scrutinee = evaluator.evaluate(match.scrutinee(), environment);
    return cases(match.cases(), scrutinee, environment, Sizes.layout(match.type(), environment));
  }

  private Value cases(
      List<Term.Case> cases, Value scrutinee, Environment environment, Layout layout) {
    Term.Case first = cases.getFirst();
    return choose(
        cases.size() == 1 ? Emitter.TRUE : evaluator.patterns.test(first.pattern(), scrutinee),
        () -> {
          Environment inner = environment.child();
          evaluator.functions.receive(first.pattern(), scrutinee, inner);
          return evaluator.evaluate(first.body(), inner);
        },
        () -> cases(Lists.drop(cases, 1), scrutinee, environment, layout),
        layout);
  }

  /** The right operand is evaluated only if the left one holds. */
  Atom both(Atom left, Supplier<Atom> right) {
    return choose(
            left,
            () -> Value.of(right.get()),
            () -> Value.of(Emitter.FALSE),
            new Layout.Slot(Primitive.BOOL, List.of()))
        .atom();
  }

  private Value choose(
      Atom condition, Supplier<Value> then, Supplier<Value> otherwise, Layout layout) {
    if (condition instanceof Atom.Literal) {
      return (condition.equals(Emitter.TRUE) ? then : otherwise).get();
    }
    List<Value> values = new ArrayList<>();
    List<Statement> first = out.scope(() -> values.add(then.get()));
    List<Statement> second = out.scope(() -> values.add(otherwise.get()));
    requireSameAccumulators(values.getFirst(), values.getLast());
    List<Atom> left = values.getFirst().leaves();
    List<Atom> right = values.getLast().leaves();
    List<Layout.Slot> slots = layout.slots();
    var results =
        new Packing(
            "chosen",
            slots,
            place -> {
              Atom size =
                  place.in(left).equals(place.in(right))
                      ? place.in(left)
                      : evaluator.sizes.known(place.inSlots(slots));
              return Packing.fixedOr(size, List.of(place.in(left), place.in(right)));
            });
    out.emit(
        new Statement(
            results.variables(),
            new Expression.If(
                condition,
                new Body(first, results.pack(left)),
                new Body(second, results.pack(right)))));
    return values.getFirst().with(results.leaves());
  }

  private void requireSameAccumulators(Value one, Value other) {
    if (!one.staticParts().equals(other.staticParts())) {
      throw out.reject("which accumulator or function is used cannot be decided at run time");
    }
  }

  Value loop(Term.Loop loop, Environment environment) {
    Value initial = evaluator.evaluate(loop.initial(), environment);
    Packing carried = carried(loop, initial, environment);
    Function<Value, Environment> enter =
        state -> {
          Environment inner = environment.child();
          evaluator.functions.receive(loop.pattern(), state, inner);
          return inner;
        };
    Function<Consumer<Environment>, Value> step =
        prepare -> {
          Environment inner = enter.apply(initial.with(carried.leaves()));
          prepare.accept(inner);
          Value next = evaluator.evaluate(loop.body(), inner);
          requireSameAccumulators(initial, next);
          return next;
        };
    List<Atom> start = carried.pack(initial.leaves());
    Loop lowered =
        switch (loop.form()) {
          case LoopForm.Count(Symbol counter, Term limit) -> {
            Atom bound = evaluator.atom(limit, environment);
            var index = new Variable(counter.name(), bound.primitive());
            Body body =
                out.body(
                    () ->
                        carried.pack(
                            step.apply(inner -> inner.bind(counter, Value.of(index))).leaves()));
            yield new Loop(carried.variables(), start, new Loop.For(index, bound), body);
          }
          case LoopForm.Each(Pattern element, Term source) -> {
            Value array = evaluator.evaluate(source, environment);
            var index = new Variable("position", Primitive.I64);
            Body body =
                out.body(
                    () ->
                        carried.pack(
                            step.apply(
                                    inner ->
                                        evaluator.functions.receive(
                                            element, out.row(array, index), inner))
                                .leaves()));
            yield new Loop(carried.variables(), start, new Loop.For(index, array.size()), body);
          }
          case LoopForm.While(Term condition) -> {
            Function<Value, List<Atom>> tested =
                state ->
                    Lists.concat(
                        carried.pack(state.leaves()),
                        List.of(evaluator.atom(condition, enter.apply(state))));
            var going = new Variable("going", Primitive.BOOL);
            yield new Loop(
                Lists.concat(carried.variables(), List.of(going)),
                tested.apply(initial),
                new Loop.While(going),
                out.body(() -> tested.apply(step.apply(_ -> {}))));
          }
        };
    return initial.with(carried.unpack(out.loop(lowered)));
  }

  /** A dimension keeps its first size if the pattern's type gives one that exists outside. */
  private Packing carried(Term.Loop loop, Value initial, Environment environment) {
    List<Layout.Slot> slots = Sizes.layout(loop.pattern().type(), environment).slots();
    List<Atom> leaves = initial.leaves();
    return new Packing(
        Patterns.name(loop.pattern()),
        slots,
        place -> {
          Layout.Size size = place.inSlots(slots);
          if (size instanceof Layout.Pending(Term.Variable name, _)
              && loop.sizes().contains(name.symbol())) {
            return new Packing.Open(name.symbol());
          }
          return evaluator.sizes.isAvailable(size)
              ? new Packing.Fixed(place.in(leaves))
              : new Packing.Open(place);
        });
  }
}
