package dev.jera.differentiate;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the variables that depend differentiably on some sources. Whatever shares a place (a loop's
 * parameter and its result, or a combiner's operands and its bins) is active together, and an
 * accumulator's handle is active if any of its bins is.
 */
final class Activity extends Walker {
  private final Set<Atom> active = new HashSet<>();

  /** The results of each accumulator's bins, by handle. */
  private final Map<Variable, List<Variable>> accumulators = new HashMap<>();

  Activity(List<Variable> sources, Body body) {
    active.addAll(sources);
    include(body.statements());
  }

  /** Extends the analysis to later statements. */
  void include(List<Statement> statements) {
    int before;
    do {
      before = active.size();
      statements(statements);
    } while (active.size() > before);
  }

  boolean has(Atom atom) {
    return active.contains(atom);
  }

  boolean hasAny(Collection<? extends Atom> atoms) {
    return atoms.stream().anyMatch(active::contains);
  }

  /** The items that stand beside the active ones among the models. */
  <T> List<T> beside(List<? extends Atom> models, List<? extends T> items) {
    return Lists.map(positions(models), items::get);
  }

  List<Integer> positions(List<? extends Atom> atoms) {
    return Lists.filter(Lists.tabulate(atoms.size(), k -> k), k -> has(atoms.get(k)));
  }

  /** A renamer whose copies are as active as their originals. */
  Rewriter renamer(Builder out) {
    return new Rewriter(out) {
      @Override
      public Variable bind(Variable old) {
        Variable fresh = super.bind(old);
        flow(old, fresh);
        return fresh;
      }
    };
  }

  void flow(Atom from, Variable to) {
    if (has(from)) {
      active.add(to);
    }
  }

  private void flow(List<? extends Atom> from, List<Variable> to) {
    Lists.<Atom, Variable>pairwise(from, to, this::flow);
  }

  private void mix(List<? extends Atom> from, List<Variable> to) {
    if (hasAny(from)) {
      active.addAll(to);
    }
  }

  @Override
  public void statement(Statement statement) {
    List<Variable> results = statement.results();
    switch (statement.expression()) {
      case Operation operation -> {
        for (int k = 0; k < operation.operands().size(); k++) {
          if (Partials.exists(operation, k)) {
            flow(operation.operands().get(k), statement.result());
          }
        }
      }
      case Check _, Blank _ -> {}
      case Index index -> flow(index.array(), statement.result());
      case Update update -> mix(List.of(update.array(), update.value()), results);
      case Transpose transpose -> flow(transpose.array(), statement.result());
      case Reshape reshape -> flow(reshape.array(), statement.result());
      case Concatenate concatenate -> mix(concatenate.parts(), results);
      case ArrayOf literal -> mix(literal.rows(), results);
      case Copy copy -> flow(copy.array(), statement.result());
      case Opaque opaque -> flow(opaque.value(), statement.result());
      case If branch -> {
        run(branch.then(), results);
        run(branch.otherwise(), results);
      }
      case Loop loop -> {
        flow(loop.initial(), loop.parameters());
        run(loop.body(), loop.parameters());
        flow(loop.parameters(), results);
      }
      case Call call -> mix(call.arguments(), results);
      case Parallel parallel -> {
        statements(parallel.statements());
        Lists.pairwise(parallel.sinks(), parallel.bySink(results), this::drain);
      }
      case Prefix prefix -> {
        flow(prefix.values(), results);
        combine(prefix.combiner(), results);
      }
      case Accumulate accumulate -> {
        List<Variable> bins = results.subList(0, accumulate.bins().arrays().size());
        accumulators.put(accumulate.handle(), bins);
        run(accumulate.body(), Lists.drop(results, bins.size()));
        fill(accumulate.bins(), bins);
        mix(bins, List.of(accumulate.handle()));
      }
      case Contribute contribute -> {
        List<Variable> bins = accumulators.get(contribute.handle());
        if (bins != null) {
          flow(contribute.values(), bins);
        }
      }
      case CustomAdjoint custom -> mix(custom.arguments(), results);
      case Derivative _ -> throw new IllegalStateException("inner derivatives come first");
    }
  }

  private void run(Body body, List<Variable> results) {
    statements(body.statements());
    flow(body.results(), results);
  }

  private void drain(Sink sink, List<Variable> results) {
    switch (sink) {
      case Sink.Collect collect -> flow(collect.value(), results.getFirst());
      case Sink.Reduce reduce -> {
        flow(reduce.values(), results);
        combine(reduce.combiner(), results);
      }
      case Sink.Scatter scatter -> {
        flow(scatter.values(), results);
        fill(scatter.bins(), results);
      }
    }
  }

  private void fill(Bins bins, List<Variable> results) {
    flow(bins.arrays(), results);
    bins.combiner().ifPresent(combiner -> combine(combiner, results));
  }

  private void combine(Combiner combiner, List<Variable> results) {
    flow(combiner.neutral(), results);
    flow(results, combiner.left());
    flow(results, combiner.right());
    run(combiner.operator().body(), results);
  }
}
