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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Which arrays of a definition may lie in memory that is updated in place at some time. Sharing
 * such an array, or reading it later than the program does, would be right but could cost a copy.
 *
 * <p>Arrays are grouped in two ways, whatever the order of events. A <em>history</em> follows
 * memory around loops, and tells whether it is ever overwritten. A <em>region</em> does not, since
 * the buffers that a loop swaps are apart within each iteration, and tells who overwrites what.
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

  private final Map<Atom, Region> histories = new HashMap<>();
  private final Map<Atom, Region> regions = new HashMap<>();

  public Overwrites(Definition definition) {
    Statements.forEach(definition.body().statements(), this::visit);
  }

  /** Whether the value stays as it is for as long as anyone holds it. */
  public boolean isStable(Atom value) {
    Region history = histories.get(value);
    return history == null || !history.root().overwritten;
  }

  public boolean areStable(Collection<? extends Atom> values) {
    return values.stream().allMatch(this::isStable);
  }

  /** Records that a pass has put one value in the place of another. */
  public void inherit(Variable old, Atom replacement) {
    if (histories.containsKey(old)) {
      share(old, replacement);
    }
  }

  /** The regions of those values that are not stable. */
  public Set<Region> regions(Collection<? extends Atom> values) {
    var found = new HashSet<Region>();
    for (Atom value : values) {
      if (!isStable(value)) {
        found.add(find(regions, value));
      }
    }
    return found;
  }

  /** The regions from outside the statement that it may overwrite. */
  public Set<Region> written(Statement statement) {
    return regions(handedOver(statement));
  }

  private static List<? extends Atom> handedOver(Statement statement) {
    return switch (statement.expression()) {
      case Loop loop -> loop.initial();
      case If(_, Body then, Body otherwise) ->
          Lists.flatMap(
              Lists.concat(then.statements(), otherwise.statements()), Overwrites::handedOver);
      case Accumulate(_, Bins bins, Body body) ->
          Lists.<Atom>concat(
              bins.arrays(), Lists.flatMap(body.statements(), Overwrites::handedOver));
      case Expression simple -> targets(simple);
    };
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
        find(histories, target).overwritten = true;
      }
    }
    List<Variable> results = statement.results();
    BiConsumer<Variable, Atom> carry = (parameter, value) -> join(histories, parameter, value);
    switch (statement.expression()) {
      case Index index -> share(statement.result(), index.array());
      case Transpose transpose -> share(statement.result(), transpose.array());
      case Reshape reshape -> share(statement.result(), reshape.array());
      case Opaque opaque -> share(statement.result(), opaque.value());
      case If branch -> {
        Lists.pairwise(results, branch.then().results(), this::share);
        Lists.pairwise(results, branch.otherwise().results(), this::share);
      }
      case Loop loop -> {
        Lists.pairwise(results, loop.initial(), this::share);
        Lists.pairwise(loop.parameters(), loop.initial(), carry);
        Lists.pairwise(loop.parameters(), loop.body().results(), carry);
      }
      case Accumulate(_, Bins bins, Body body) ->
          Lists.pairwise(Lists.drop(results, bins.arrays().size()), body.results(), this::share);
      default -> {}
    }
  }

  private void share(Variable first, Atom second) {
    join(histories, first, second);
    join(regions, first, second);
  }

  private static void join(Map<Atom, Region> groups, Variable first, Atom second) {
    if (first.isArray()) {
      Region kept = find(groups, first);
      Region merged = find(groups, second);
      kept.overwritten |= merged.overwritten;
      merged.parent = kept;
    }
  }

  private static Region find(Map<Atom, Region> groups, Atom array) {
    return groups.computeIfAbsent(array, _ -> new Region()).root();
  }
}
