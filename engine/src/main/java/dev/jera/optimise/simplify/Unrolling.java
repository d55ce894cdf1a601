package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Writes out each point of a {@code Parallel} whose size is a small literal. */
final class Unrolling {
  private Unrolling() {}

  /**
   * Gives the construct's results.
   *
   * @param stable whether none of them will be overwritten
   */
  static List<Atom> run(Simplifier simplifier, Parallel parallel, boolean stable) {
    Axis axis = parallel.axes().getFirst();
    List<List<Atom>> totals =
        Lists.map(
            parallel.sinks(),
            sink -> sink instanceof Sink.Reduce reduce ? reduce.combiner().neutral() : List.of());
    var scanned = new HashMap<List<Variable>, List<Atom>>();
    for (int k = 0; !Statements.is(axis.size(), k); k++) {
      simplifier.replace(axis.index(), Atom.of(k));
      for (Statement statement : parallel.statements()) {
        if (statement.expression() instanceof Prefix(_, Combiner combiner, List<Atom> values)) {
          List<Atom> before = scanned.getOrDefault(statement.results(), combiner.neutral());
          List<Atom> after = combine(simplifier, combiner, before, values);
          scanned.put(statement.results(), after);
          simplifier.become(statement.results(), after);
        } else {
          simplifier.statement(statement);
        }
      }
      totals =
          Lists.zip(
              parallel.sinks(),
              totals,
              (sink, total) ->
                  sink instanceof Sink.Reduce(Combiner combiner, List<Atom> values)
                      ? combine(simplifier, combiner, total, values)
                      : Lists.concat(total, simplifier.atoms(sink.operands())));
    }
    var results = new ArrayList<Atom>();
    for (int k = 0; k < totals.size(); k++) {
      results.addAll(
          parallel.sinks().get(k) instanceof Sink.Collect collect
              ? List.of(simplifier.arrays.literal(collect.row(), totals.get(k), stable))
              : totals.get(k));
    }
    return results;
  }

  private static List<Atom> combine(
      Simplifier simplifier, Combiner combiner, List<Atom> left, List<Atom> right) {
    simplifier.replace(
        combiner.operator().parameters(), Lists.concat(left, simplifier.atoms(right)));
    return simplifier.inline(combiner.operator().body());
  }
}
