package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Repeat;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries a float from one iteration to the next rather than compute it in both. That happens where
 * a loop's condition works out something that its body then starts with.
 */
final class Recurrences {
  private Recurrences() {}

  static List<Step> run(List<Step> body) {
    var steps = new ArrayList<Step>();
    for (Step old : body) {
      Step step = Steps.withBodies(old, Recurrences::run);
      steps.add(
          step instanceof Repeat loop && !Steps.contains(loop.body(), Repeat.class::isInstance)
              ? carry(loop, steps)
              : step);
    }
    return steps;
  }

  /** In the evaluator's innermost loops, only the cells are assigned from copies, at the end. */
  private static Repeat carry(Repeat loop, List<Step> before) {
    var copies = new HashMap<Term, Term>();
    var next = new HashMap<Term, Term>();
    var computed = new HashMap<Term, Local>();
    for (Step step : loop.body()) {
      if (step instanceof Assign assign) {
        Local target = assign.target();
        Term value = assign.value();
        if (value instanceof Term.Apply) {
          computed.put(value, target);
        } else if (copies.containsKey(value)) {
          next.put(target, Objects.requireNonNull(copies.get(value)));
        } else {
          copies.put(target, value);
        }
      }
    }
    var body = new ArrayList<Step>();
    var handovers = new ArrayList<Step>();
    for (Step step : loop.body()) {
      Local again =
          step instanceof Assign assign ? computed.get(ofNext(assign.value(), next)) : null;
      if (again != null && step instanceof Assign(Local target, Term value)) {
        var carried = new Local("carried", target.type());
        before.add(new Assign(carried, value));
        body.add(new Assign(target, carried));
        handovers.add(new Assign(carried, again));
      } else {
        body.add(step);
      }
    }
    return new Repeat(Lists.concat(body, handovers), loop.condition());
  }

  /** The same operation on the cells' next values, if it is one on cells that gives a float. */
  private static @Nullable Term ofNext(Term value, Map<Term, Term> next) {
    return value instanceof Term.Apply(Operator operator, Primitive type, List<Term> operands)
            && type.isFloat()
            && next.keySet().containsAll(operands)
        ? new Term.Apply(
            operator, type, Lists.map(operands, (Term cell) -> next.getOrDefault(cell, cell)))
        : null;
  }
}
