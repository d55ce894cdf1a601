package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.TrackingRewriter;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Builds one construct from two of the same size. The second may use the first's results only by
 * reading, at its own index, an array that the first collects. It then takes the row as computed.
 */
final class Junction extends TrackingRewriter {
  private final Set<Variable> produced;
  private final Map<Variable, Atom> rows = new HashMap<>();
  private final Variable index;
  private final List<Atom> taken = new ArrayList<>();
  private boolean blocked;

  private Junction(Statement first, Variable index, Overwrites overwrites) {
    super(new Builder(), overwrites);
    this.produced = new HashSet<>(first.results());
    this.index = index;
    var producer = (Parallel) first.expression();
    Lists.pairwise(
        producer.sinks(),
        producer.bySink(first.results()),
        (Sink sink, List<Variable> results) -> {
          if (sink instanceof Sink.Collect collect) {
            rows.put(results.getFirst(), collect.value());
          }
        });
  }

  static Optional<Statement> join(Statement first, Statement second, Overwrites overwrites) {
    var producer = (Parallel) first.expression();
    var consumer = (Parallel) second.expression();
    var junction = new Junction(first, consumer.axes().getFirst().index(), overwrites);
    return junction
        .join(producer, consumer, second.results())
        .map(both -> new Statement(Lists.concat(first.results(), second.results()), both));
  }

  private Optional<Parallel> join(Parallel first, Parallel second, List<Variable> results) {
    replace(index, first.axes().getFirst().index());
    List<Statement> statements = out.scope(() -> statements(second.statements()));
    List<Sink> sinks = Lists.map(second.sinks(), this::sink);
    results.forEach(result -> type(result.type()));
    if (blocked) {
      return Optional.empty();
    }
    Optional<List<Statement>> ordered =
        first.scans() && second.scans()
            ? interleave(first.statements(), statements)
            : Optional.of(Lists.concat(first.statements(), statements));
    return ordered.map(all -> first.with(all, Lists.concat(first.sinks(), sinks)));
  }

  /** Puts all prefixes before what follows any, unless the second would then scan a scan. */
  private Optional<List<Statement>> interleave(List<Statement> first, List<Statement> second) {
    int firstSplit = afterLastPrefix(first);
    int secondSplit = afterLastPrefix(second);
    for (int k = 0; k < first.size(); k++) {
      Statement statement = first.get(k);
      if ((k >= firstSplit || statement.expression() instanceof Prefix)
          && !Collections.disjoint(statement.results(), taken)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        Lists.flatMap(
            List.of(
                first.subList(0, firstSplit),
                second.subList(0, secondSplit),
                Lists.drop(first, firstSplit),
                Lists.drop(second, secondSplit)),
            part -> part));
  }

  private static int afterLastPrefix(List<Statement> statements) {
    int end = statements.size();
    while (!(statements.get(end - 1).expression() instanceof Prefix)) {
      end--;
    }
    return end;
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Index(Variable array, List<Subscript> subscripts)
        && rows.containsKey(array)
        && subscripts.getFirst().equals(new Subscript.At(index))) {
      Atom row = rows.get(array);
      taken.add(row);
      Atom part =
          row instanceof Variable whole
              ? out.slice(whole, subscripts(Lists.drop(subscripts, 1)))
              : row;
      replace(old.result(), part);
      overwrites.inherit(old.result(), part);
    } else {
      super.statement(old);
    }
  }

  @Override
  public Atom atom(Atom atom) {
    blocked |= produced.contains(atom);
    return super.atom(atom);
  }
}
