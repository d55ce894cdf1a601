package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Nested;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Computes a map's elements where they are read, and drops the map. That reaches through slices,
 * transposes and reshapes, and into inner constructs, loops and branches. {@link Readers} chooses
 * the maps for which it repeats no work, or little.
 */
public final class Pulling extends Rewriter {
  private final Map<Variable, Statement> pulled;

  /** The rows that have been computed in the open scopes, by the map's first result and index. */
  private final List<Map<List<Atom>, List<Atom>>> computed = new ArrayList<>();

  private Pulling(Map<Variable, Statement> pulled) {
    super(new Builder());
    this.pulled = pulled;
  }

  public static Optional<Definition> run(Definition definition, Effects effects) {
    Map<Variable, Statement> pulled = Readers.choose(definition, effects);
    return pulled.isEmpty()
        ? Optional.empty()
        : Optional.of(new Pulling(pulled).definition(definition));
  }

  @Override
  public void statements(List<Statement> old) {
    computed.add(new HashMap<>());
    super.statements(old);
    computed.removeLast();
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Index read && pulled.containsKey(read.array())) {
      List<Subscript> subscripts = subscripts(read.subscripts());
      Statement map = pulled.get(read.array());
      int levels = Readers.levels(map, Statements.leadingIndices(subscripts).size());
      List<Atom> indices = Statements.leadingIndices(subscripts).subList(0, levels);
      List<Atom> key = Lists.concat(List.of(map.result()), indices);
      List<Atom> rows = computed.getLast().get(key);
      if (rows == null) {
        rows = rows(map, indices);
        computed.getLast().put(key, rows);
      }
      Atom row = rows.get(map.results().indexOf(read.array()));
      replace(
          old.result(),
          row instanceof Variable array ? out.slice(array, Lists.drop(subscripts, levels)) : row);
    } else if (old.results().isEmpty() || !pulled.containsKey(old.result())) {
      super.statement(old);
    }
  }

  /** What a nest of maps gives at the indices, for each of its results. */
  private List<Atom> rows(Statement statement, List<Atom> indices) {
    var map = (Parallel) statement.expression();
    replace(map.axes().getFirst().index(), indices.getFirst());
    Body point = Nested.point(map);
    if (indices.size() == 1) {
      return inline(point);
    }
    Statement inner = point.statements().getLast();
    statements(point.statements().subList(0, point.statements().size() - 1));
    List<Atom> rows = rows(inner, Lists.drop(indices, 1));
    return Lists.map(point.results(), value -> rows.get(inner.results().indexOf(value)));
  }
}
