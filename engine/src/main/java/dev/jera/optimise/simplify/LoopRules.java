package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Update;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Removes loop parameters that never change, unrolls short loops, and takes short arrays apart. */
record LoopRules(Simplifier simplifier) {
  private static final int MOST_TRIPS = 16;

  /** The most operations that an unrolled loop may have. */
  private static final int UNROLLED = 128;

  void apply(List<Variable> results, Loop old) {
    var invariant = new BitSet();
    Loop loop = rewrite(old, invariant);
    if (neverRuns(loop)) {
      simplifier.become(results, loop.initial());
    } else if (loop.form() instanceof Loop.For(Variable index, Literal(Constant trips))
        && isShort(loop, trips.bits())) {
      simplifier.become(results, unroll(loop, index, trips));
    } else if (!invariant.isEmpty()) {
      withoutInvariants(results, loop, invariant);
    } else if (!takeApart(results, loop)) {
      simplifier.keepOnce(results, loop, loop.body().statements());
    }
  }

  /** Simplifies the parts of a loop, and finds the parameters that keep their first value. */
  private Loop rewrite(Loop old, BitSet invariant) {
    Facts facts = simplifier.facts;
    List<Atom> initial = simplifier.atoms(old.initial());
    List<Variable> parameters = simplifier.bind(old.parameters());
    Loop.Form form =
        switch (old.form()) {
          case Loop.For(Variable index, Atom bound) ->
              new Loop.For(simplifier.bind(index), simplifier.atom(bound));
          case Loop.While(Variable condition) -> new Loop.While(simplifier.variable(condition));
        };
    Body body =
        simplifier.scopes.body(
            () -> {
              facts.assumeSizes(parameters);
              if (form instanceof Loop.For(Variable index, Atom bound)) {
                facts.assumeIndex(index, bound);
                simplifier.scopes.countTo(bound);
              }
              simplifier.statements(old.body().statements());
              List<Atom> next = Lists.map(old.body().results(), simplifier::plain);
              for (int k = 0; k < next.size(); k++) {
                invariant.set(k, isUnchanged(next.get(k), parameters.get(k), initial.get(k)));
              }
              return next;
            });
    if (form instanceof Loop.While(Variable condition)) {
      invariant.clear(parameters.indexOf(condition));
    }
    return new Loop(parameters, initial, form, body);
  }

  private boolean isUnchanged(Atom next, Variable parameter, Atom initial) {
    Predicate<Atom> same =
        atom ->
            simplifier.facts.areEqual(atom, parameter) || simplifier.facts.areEqual(atom, initial);
    Statement source = simplifier.scopes.statement(next);
    if (source != null && source.expression() instanceof If(_, Body then, Body otherwise)) {
      int position = source.results().indexOf(next);
      if (same.test(then.results().get(position)) && same.test(otherwise.results().get(position))) {
        return true;
      }
    }
    return same.test(next);
  }

  private boolean neverRuns(Loop loop) {
    return switch (loop.form()) {
      case Loop.For(_, Atom bound) ->
          simplifier.facts.proves(bound, 0, Atom.of(bound.primitive(), 0));
      case Loop.While(Variable condition) ->
          Statements.is(loop.initial().get(loop.parameters().indexOf(condition)), 0);
    };
  }

  private static boolean isShort(Loop loop, long trips) {
    return trips == 1
        || (0 < trips
            && trips <= MOST_TRIPS
            && Statements.costAtMost(loop.body().statements(), UNROLLED / trips));
  }

  private List<Atom> unroll(Loop loop, Variable index, Constant trips) {
    List<Atom> values = loop.initial();
    for (int k = 0; k < trips.bits(); k++) {
      simplifier.become(loop.parameters(), values);
      simplifier.replace(index, Atom.of(trips.type(), k));
      values = simplifier.inline(loop.body());
    }
    return values;
  }

  private void withoutInvariants(List<Variable> results, Loop loop, BitSet invariant) {
    for (int k : invariant.stream().toArray()) {
      simplifier.become(loop.parameters().get(k), loop.initial().get(k));
      simplifier.become(results.get(k), loop.initial().get(k));
    }
    List<Integer> kept =
        Lists.filter(Lists.tabulate(results.size(), k -> k), k -> !invariant.get(k));
    apply(
        Lists.map(kept, results::get),
        new Loop(
            Lists.map(kept, loop.parameters()::get),
            Lists.map(kept, loop.initial()::get),
            loop.form(),
            new Body(loop.body().statements(), Lists.map(kept, loop.body().results()::get))));
  }

  /** Carries short arrays as their elements, if the body builds them element by element. */
  private boolean takeApart(List<Variable> results, Loop loop) {
    List<Boolean> apart = Lists.zip(loop.parameters(), loop.body().results(), this::comesApart);
    if (!apart.contains(true)) {
      return false;
    }
    var plain = new Builder();
    Body replacement =
        plain.body(
            () -> {
              var prologue = new ArrayList<Statement>();
              var epilogue = new ArrayList<Statement>();
              List<Variable> parameters = scalarise(loop.parameters(), apart, prologue);
              List<Variable> last = scalarise(results, apart, epilogue);
              List<Atom> initial = elements(plain, loop.initial(), loop.parameters(), apart);
              Body body =
                  plain.body(
                      () -> {
                        Lists.concat(prologue, loop.body().statements()).forEach(plain::emit);
                        return elements(plain, loop.body().results(), loop.parameters(), apart);
                      });
              plain.emit(new Statement(last, new Loop(parameters, initial, loop.form(), body)));
              epilogue.forEach(plain::emit);
              return List.of();
            });
    simplifier.statements(replacement.statements());
    return true;
  }

  private boolean comesApart(Variable parameter, Atom next) {
    if (parameter.type().rank() != 1
        || !(parameter.shape().getFirst() instanceof Literal(Constant length))
        || length.bits() < 1
        || length.bits() > ArrayRules.TINY) {
      return false;
    }
    Atom source = next;
    while (simplifier.scopes.definition(source) instanceof Update(var array, var place, _)
        && place.getFirst() instanceof Subscript.At(Atom index)
        && (index instanceof Literal || length.bits() <= ArrayRules.SEARCHED)) {
      source = array;
    }
    return source.equals(parameter) || !simplifier.arrays.elements(source).isEmpty();
  }

  /** Binders for the elements of the chosen arrays, and statements that put the arrays together. */
  private List<Variable> scalarise(
      List<Variable> variables, List<Boolean> apart, List<Statement> assembly) {
    var binders = new ArrayList<Variable>();
    Lists.pairwise(
        variables,
        apart,
        (Variable variable, Boolean split) -> {
          if (split) {
            Type row = variable.type().row(1);
            List<Variable> elements =
                Builder.variables(variable.name(), Collections.nCopies(length(variable), row));
            assembly.add(new Statement(variable, new ArrayOf(row, List.copyOf(elements))));
            binders.addAll(elements);
          } else {
            binders.add(variable);
          }
        });
    return binders;
  }

  private List<Atom> elements(
      Builder plain, List<Atom> values, List<Variable> parameters, List<Boolean> apart) {
    var elements = new ArrayList<Atom>();
    for (int k = 0; k < values.size(); k++) {
      Atom value = values.get(k);
      elements.addAll(
          apart.get(k)
              ? Lists.tabulate(
                  length(parameters.get(k)),
                  at -> plain.index((Variable) value, List.of(Atom.of(at))))
              : List.of(value));
    }
    return elements;
  }

  private int length(Variable array) {
    return (int) ((Literal) simplifier.atom(array.shape().getFirst())).value().bits();
  }
}
