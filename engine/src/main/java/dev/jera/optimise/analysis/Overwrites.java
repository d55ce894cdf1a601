package dev.jera.optimise.analysis;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which arrays of a definition may lie in memory that is updated in place at some time. Sharing
 * such an array, or reading it later than the program does, would be right but could cost a copy.
 *
 * <p>Arrays that may share memory fall into one region, whatever the order of events.
 */
public final class Overwrites {
  /** Arrays that may share memory. */
  public static final class Region {
    private Region parent = this;
    private boolean overwritten;

    private Region root() {
      Region root = this;
      while (!root.parent.equals(root)) {
        root.parent = root.parent.parent;
        root = root.parent;
      }
      return root;
    }
  }

  private final Map<Atom, Region> regions = new HashMap<>();

  public Overwrites(Definition definition) {
    Statements.forEach(definition.body().statements(), this::visit);
  }

  /** Whether the value stays as it is for as long as anyone holds it. */
  public boolean isStable(Atom value) {
    Region region = regions.get(value);
    return region == null || !region.root().overwritten;
  }

  public boolean areStable(Collection<? extends Atom> values) {
    return values.stream().allMatch(this::isStable);
  }

  /** Records that a pass has put one value in the place of another. */
  public void inherit(Variable old, Atom replacement) {
    if (regions.containsKey(old)) {
      join(old, replacement);
    }
  }

  /** The regions of those values that are not stable. */
  public Set<Region> regions(Collection<? extends Atom> values) {
    var found = new HashSet<Region>();
    values.stream().filter(value -> !isStable(value)).forEach(value -> found.add(region(value)));
    return found;
  }

  /** The regions that the statement may overwrite. */
  public Set<Region> written(Statement statement) {
    var arrays = new ArrayList<Atom>();
    Statements.forEach(List.of(statement), inner -> arrays.addAll(targets(inner.expression())));
    return regions(arrays);
  }

  private static List<? extends Atom> targets(Expression expression) {
    return switch (expression) {
      case Update update -> List.of(update.array());
      case Accumulate accumulate -> accumulate.bins().arrays();
      case Call call -> call.arguments();
      case Parallel parallel -> parallel.destinations();
      default -> List.of();
    };
  }

  private void visit(Statement statement) {
    for (Atom target : targets(statement.expression())) {
      if (target.type().rank() > 0) {
        region(target).overwritten = true;
      }
    }
    List<Variable> results = statement.results();
    switch (statement.expression()) {
      case Index index -> join(statement.result(), index.array());
      case Transpose transpose -> join(statement.result(), transpose.array());
      case Reshape reshape -> join(statement.result(), reshape.array());
      case Opaque opaque -> join(statement.result(), opaque.value());
      case If branch -> {
        Lists.pairwise(results, branch.then().results(), this::join);
        Lists.pairwise(results, branch.otherwise().results(), this::join);
      }
      case Loop loop -> {
        Lists.pairwise(loop.parameters(), results, this::join);
        Lists.pairwise(loop.parameters(), loop.initial(), this::join);
        Lists.pairwise(loop.parameters(), loop.body().results(), this::join);
      }
      case Accumulate(_, Bins bins, Body body) ->
          Lists.pairwise(Lists.drop(results, bins.arrays().size()), body.results(), this::join);
      default -> {}
    }
  }

  private void join(Variable first, Atom second) {
    if (first.isArray()) {
      Region kept = region(first);
      Region merged = region(second);
      kept.overwritten |= merged.overwritten;
      merged.parent = kept;
    }
  }

  private Region region(Atom array) {
    return regions.computeIfAbsent(array, _ -> new Region()).root();
  }
}
