package dev.jera.lower;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.imp.Code;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The running value of a reduction or scan, which starts as the neutral element. */
public final class Accumulation {
  private final Lowering lowering;
  private final Combiner combiner;
  private final List<Value> state;

  public Accumulation(Lowering lowering, Combiner combiner) {
    this.lowering = lowering;
    this.combiner = combiner;
    this.state = Lists.map(lowering.values(combiner.neutral()), this::duplicate);
  }

  /** Whether there are no arrays, so that a loop can carry the value as a {@link Fold}. */
  public boolean isScalar() {
    return state.stream().allMatch(Value.Scalar.class::isInstance);
  }

  /** The value itself, which changes with later combinations. */
  public List<Value> current() {
    return state;
  }

  /** The value as it is now. */
  public List<Value> snapshot() {
    return Lists.map(state, this::duplicate);
  }

  /** Replaces the value by one that shares no memory with it, except in the same position. */
  public void set(List<Value> values) {
    var locals = new ArrayList<Local>();
    var terms = new ArrayList<Term>();
    for (int i = 0; i < state.size(); i++) {
      switch (state.get(i)) {
        case Value.Scalar(Term local) -> {
          locals.add((Local) local);
          terms.add(((Value.Scalar) values.get(i)).term());
        }
        case View buffer -> lowering.write(buffer, values.get(i));
      }
    }
    lowering.code().assign(locals, terms);
  }

  /** Joins values on the right. */
  public void join(List<Value> right) {
    set(combine(lowering, combiner, state, right));
  }

  /** Joins values on the right, once in each iteration of the loop whose body is being written. */
  public void fold(List<Value> right, boolean scanned) {
    if (!isScalar()) {
      join(right);
      return;
    }
    List<Local> accumulators = Lists.map(Value.terms(state), Local.class::cast);
    List<Local> operands = Lists.map(accumulators, left -> new Local("operand", left.type()));
    List<Code> step = lowering.code().block(() -> join(Value.of(operands)));
    var fold =
        new Fold(
            accumulators,
            operands,
            lowering.terms(combiner.neutral()),
            step,
            combiner.commutative(),
            scanned);
    lowering.code().emit(new Code.Combine(fold, Value.terms(right)));
  }

  /**
   * Applies a combiner whose results are about to overwrite its left values. Each array that it
   * gives is either the left one, updated, or shares no memory with any of them.
   */
  static List<Value> combine(
      Lowering lowering, Combiner combiner, List<Value> left, List<Value> right) {
    Body body = combiner.operator().body();
    if (isElementwise(body.statements(), body.results(), combiner.left(), List.of())) {
      Lists.pairwise(
          body.results(),
          left,
          (Atom result, Value view) -> lowering.place(body.statements(), result, (View) view));
    }
    List<Value> results = lowering.apply(combiner.operator(), Lists.concat(left, right));
    return Lists.tabulate(
        results.size(),
        i ->
            results.get(i) instanceof View view
                    && !view.equals(left.get(i))
                    && !lowering.origins().isFresh(body.results().get(i))
                ? lowering.copy(view)
                : results.get(i));
  }

  /**
   * Whether the results come from one nest of maps that reads the left arrays only where it then
   * writes.
   */
  private static boolean isElementwise(
      List<Statement> statements, List<Atom> results, List<Variable> left, List<Axis> outer) {
    if (statements.size() != 1
        || !statements.getFirst().results().equals(results)
        || !(statements.getFirst().expression() instanceof Parallel map)
        || !map.sinks().stream().allMatch(Sink.Collect.class::isInstance)) {
      return false;
    }
    List<Axis> axes = Lists.concat(outer, map.axes());
    if (isElementwise(map.statements(), Lists.flatMap(map.sinks(), Sink::operands), left, axes)) {
      return true;
    }
    List<Subscript> here = Subscript.at(Lists.map(axes, Axis::index));
    List<Statement> others =
        Lists.filter(
            map.statements(),
            statement ->
                !(statement.expression() instanceof Index index
                    && index.subscripts().equals(here)
                    && !statement.result().isArray()));
    Set<Variable> used =
        FreeVariables.in(walker -> walker.expression(map.with(others, map.sinks())));
    return Collections.disjoint(used, left);
  }

  private Value duplicate(Value value) {
    return switch (value) {
      case Value.Scalar(Term term) -> new Value.Scalar(lowering.code().local("running", term));
      case View view -> lowering.copy(view);
    };
  }
}
