package dev.jera.optimise.fuse;

import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Nested;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Joins constructs of one size that stand in one scope. The earlier moves down to the later, and
 * what depends on it moves below both. The joined construct keeps all results of both.
 */
public final class Merging {
  /** How far up a partner may stand. With the next limit, this keeps the time linear. */
  private static final int REACH = 400;

  /** The most statements and sinks in a joined construct. */
  private static final int LARGEST = 2000;

  /** More sinks than this crowd the registers, which costs more than reading an array twice. */
  private static final int WIDEST = 24;

  /** How many partners are tried for one construct. */
  private static final int ATTEMPTS = 16;

  private final Overwrites overwrites;
  private final Phase phase;

  /** What the reductions of the scope at hand read, if scans must leave that alone. */
  private final Set<Variable> reduced = new HashSet<>();

  private int depth;
  private boolean changed;

  /** Which constructs are joined. */
  public enum Phase {
    /**
     * Producers with their consumers, except that a scan does not take in what a reduction also
     * reads. Its own consumers could not join it if they needed the reduction's result.
     */
    SCANS_APART,
    VERTICAL,
    /** Constructs that read the same arrays. */
    HORIZONTAL
  }

  private Merging(Definition definition, Phase phase) {
    this.overwrites = new Overwrites(definition);
    this.phase = phase;
  }

  public static Optional<Definition> run(Definition definition, Phase phase) {
    var merging = new Merging(definition, phase);
    Body body = merging.body(definition.body());
    return merging.changed ? Optional.of(definition.withBody(body)) : Optional.empty();
  }

  private Body body(Body body) {
    List<Statement> statements = body.statements();
    if (Lists.filter(statements, one -> one.expression() instanceof Parallel).size() > 1) {
      var placed = new ArrayList<Node>();
      List<Node> nodes = Lists.map(statements, Node::new);
      reduced.clear();
      if (phase == Phase.SCANS_APART) {
        Lists.filter(nodes, Node::reduces).forEach(node -> reduced.addAll(node.uses()));
      }
      nodes.forEach(node -> place(node, placed));
      statements = Lists.map(placed, Node::statement);
    }
    return new Body(Lists.map(statements, this::inside), body.results());
  }

  private Statement inside(Statement statement) {
    int step = statement.expression() instanceof Parallel ? 1 : 0;
    depth += step;
    Statement result = Nested.map(statement, this::body);
    depth -= step;
    return result;
  }

  /** Adds a statement at the end, after joining it with as many earlier ones as it can be. */
  private void place(Node arrival, List<Node> placed) {
    Node later = arrival;
    var displaced = new ArrayDeque<Node>();
    int attempts = later.isOpen() ? ATTEMPTS : 0;
    int limit = Math.max(0, placed.size() - REACH);
    for (int k = placed.size() - 1; k >= limit && attempts > 0; k--) {
      Node earlier = placed.get(k);
      if (earlier.statement().expression() instanceof Prefix) {
        break;
      }
      if (!earlier.isOpen() || !isWorthJoining(earlier, later)) {
        continue;
      }
      attempts--;
      List<Node> between = Lists.drop(placed, k + 1);
      Optional<List<Node>> moved = dependents(earlier, between, later);
      Optional<Statement> joined =
          moved.isEmpty()
              ? Optional.empty()
              : Junction.join(earlier.statement(), later.statement(), overwrites);
      if (joined.isPresent()) {
        changed = true;
        between.removeIf(new HashSet<>(moved.get())::contains);
        moved.get().reversed().forEach(displaced::addFirst);
        placed.remove(k);
        later = earlier.joinedWith(later, joined.get());
      }
    }
    placed.add(later);
    placed.addAll(displaced);
  }

  private boolean isWorthJoining(Node earlier, Node later) {
    Parallel first = earlier.parallel();
    Parallel second = later.parallel();
    boolean vertical = phase != Phase.HORIZONTAL;
    if (!first.axes().getFirst().size().equals(second.axes().getFirst().size())
        || (vertical && Collections.disjoint(later.uses(), earlier.statement().results()))
        || !first.origin().hints().equals(second.origin().hints())
        || (second.scans()
            && !first.scans()
            && !Collections.disjoint(reduced, earlier.statement().results()))
        || earlier.size() + later.size() > LARGEST) {
      return false;
    }
    List<Variable> passed = Lists.filter(earlier.statement().results(), later.uses()::contains);
    boolean clashes =
        (earlier.isNest() && later.isOrdered()) || (later.isNest() && earlier.isOrdered());
    if (vertical) {
      // Beside a nest's own work, an array of scalars costs little, and each kernel stays simple.
      return !(clashes && depth == 0 && passed.stream().allMatch(one -> one.type().rank() == 1));
    }
    return passed.isEmpty()
        && !clashes
        && first.sinks().size() + second.sinks().size() <= WIDEST
        && earlier.isNest() == later.isNest()
        && earlier.uses().stream().anyMatch(one -> one.isArray() && later.uses().contains(one));
  }

  /** The statements in between that must stay below the earlier, unless the later is one too. */
  private Optional<List<Node>> dependents(Node earlier, List<Node> between, Node later) {
    var moved = new ArrayList<Node>();
    var bound = new HashSet<>(earlier.statement().results());
    Set<Overwrites.Region> read = overwrites.regions(earlier.uses());
    boolean checks = false;
    for (Node node : between) {
      Expression expression = node.statement().expression();
      if ((checks && !Effects.isTotal(expression))
          || node.uses().stream().anyMatch(bound::contains)
          || overwritesAny(node, read)) {
        moved.add(node);
        bound.addAll(node.statement().results());
        read.addAll(overwrites.regions(node.uses()));
        checks |= expression instanceof Check;
      }
    }
    earlier.statement().results().forEach(bound::remove);
    return checks || later.uses().stream().anyMatch(bound::contains) || overwritesAny(later, read)
        ? Optional.empty()
        : Optional.of(moved);
  }

  private boolean overwritesAny(Node node, Set<Overwrites.Region> regions) {
    return !regions.isEmpty()
        && !Collections.disjoint(overwrites.written(node.statement()), regions);
  }
}
