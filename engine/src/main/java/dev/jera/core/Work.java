package dev.jera.core;

import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A rough count of the simple operations that statements perform: a fixed part, and parts that
 * repeat a number of times that is known before the statements run.
 */
public record Work(long fixed, List<Repeat> repeats) {
  /** Estimates stop here, so that their products cannot overflow. */
  private static final long CEILING = 1L << 30;

  private static final long UNKNOWN_TRIPS = 32;
  private static final long CALL = 200;
  private static final long ELEMENTARY_FUNCTION = 20;

  public record Repeat(Atom times, Work each) {}

  /** The work of a {@code Parallel}, where the given variables have no value yet. */
  public static Work of(Parallel parallel, Set<Variable> unknown) {
    var counter = new Counter(new HashSet<>(unknown));
    counter.expression(parallel);
    return counter.total();
  }

  /** The work of one point of a {@code Parallel}. */
  public static Work ofPoint(Parallel parallel) {
    var counter = new Counter(new HashSet<>(Lists.map(parallel.axes(), Axis::index)));
    counter.point(parallel);
    return counter.total();
  }

  /** Whether an operation stands for dozens of instructions. */
  public static boolean isElementary(Operator operator) {
    return operator == Operator.POWER || operator.compareTo(Operator.CBRT) >= 0;
  }

  /** Whether the work is known to be no more than the limit. */
  public boolean atMost(long limit) {
    return repeats.isEmpty() && fixed <= limit;
  }

  /** Writes the computation of the estimate, an {@code i64} of at least 1. */
  public Atom evaluate(Builder out) {
    Atom total = Atom.of(Math.clamp(fixed, 1, CEILING));
    for (Repeat repeat : repeats) {
      Atom part = times(out, repeat.times(), repeat.each().evaluate(out));
      total = out.apply(Operator.ADD, total, part);
    }
    return total;
  }

  /** Writes the product of any integer and an estimate. */
  public static Atom times(Builder out, Atom count, Atom estimate) {
    Atom positive = out.apply(Operator.MAX, out.convert(Primitive.I64, count), Atom.of(0));
    Atom bounded = out.apply(Operator.MIN, positive, Atom.of(CEILING));
    return out.apply(
        Operator.MIN, out.apply(Operator.MULTIPLY, bounded, estimate), Atom.of(CEILING));
  }

  private static final class Counter extends Walker {
    private final Set<Variable> inner;
    private final List<Repeat> repeats = new ArrayList<>();
    private long fixed = 1;

    Counter(Set<Variable> inner) {
      this.inner = inner;
    }

    Work total() {
      return new Work(fixed, repeats);
    }

    void point(Parallel parallel) {
      statements(parallel.statements());
      parallel.sinks().forEach(this::sink);
    }

    @Override
    protected void bind(Variable variable) {
      inner.add(variable);
    }

    @Override
    public void sink(Sink sink) {
      sink.operands().forEach(operand -> repeat(operand.type().shape(), _ -> {}));
      super.sink(sink);
    }

    @Override
    public void expression(Expression expression) {
      switch (expression) {
        case Operation operation ->
            fixed += isElementary(operation.operator()) ? ELEMENTARY_FUNCTION : 1;
        case Call _ -> fixed += CALL;
        case Copy copy -> repeat(copy.array().shape(), _ -> {});
        case Loop loop -> {
          inner.addAll(loop.parameters());
          Atom trips = Atom.of(UNKNOWN_TRIPS);
          if (loop.form() instanceof Loop.For(Variable index, Atom bound)) {
            inner.add(index);
            trips = bound;
          }
          repeat(List.of(trips), each -> each.body(loop.body()));
        }
        case Parallel parallel -> {
          parallel.axes().forEach(axis -> inner.add(axis.index()));
          repeat(parallel.sizes(), each -> each.point(parallel));
        }
        default -> {
          fixed++;
          super.expression(expression);
        }
      }
    }

    private void repeat(List<Atom> counts, Consumer<Counter> action) {
      if (counts.isEmpty()) {
        action.accept(this);
        fixed++;
        return;
      }
      Atom count = counts.getFirst();
      if (count instanceof Variable variable && inner.contains(variable)) {
        count = Atom.of(UNKNOWN_TRIPS);
      }
      var each = new Counter(inner);
      each.repeat(Lists.drop(counts, 1), action);
      if (count instanceof Atom.Literal(Constant times) && each.repeats.isEmpty()) {
        fixed = Math.min(CEILING, fixed + Math.clamp(times.bits(), 0, CEILING) * each.fixed);
      } else {
        repeats.add(new Repeat(count, each.total()));
      }
    }
  }
}
