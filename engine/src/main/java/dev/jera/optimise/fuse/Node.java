package dev.jera.optimise.fuse;

import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement among those that are being merged, with what has been found out about it. */
final class Node {
  private final Statement statement;
  private @Nullable Set<Variable> uses;
  private @Nullable Boolean nest;

  Node(Statement statement) {
    this.statement = statement;
  }

  /** The node for the statement that joins this one and a later one. */
  Node joinedWith(Node later, Statement both) {
    var joined = new Node(both);
    var used = new HashSet<>(later.uses());
    statement.results().forEach(used::remove);
    used.addAll(uses());
    joined.uses = used;
    joined.nest = isNest() || later.isNest();
    return joined;
  }

  Statement statement() {
    return statement;
  }

  Set<Variable> uses() {
    if (uses == null) {
      uses = FreeVariables.of(statement);
    }
    return uses;
  }

  boolean isOpen() {
    return statement.expression() instanceof Parallel parallel && parallel.level() == Level.OPEN;
  }

  /** Whether it is a construct that reduces and does not scan. */
  boolean reduces() {
    return isOpen()
        && !parallel().scans()
        && parallel().sinks().stream().anyMatch(Sink.Reduce.class::isInstance);
  }

  Parallel parallel() {
    return (Parallel) statement.expression();
  }

  int size() {
    return parallel().statements().size() + parallel().sinks().size();
  }

  boolean isNest() {
    if (nest == null) {
      nest = isNest(parallel());
    }
    return nest;
  }

  boolean isOrdered() {
    return isOrdered(parallel());
  }

  /** Whether each point has a loop of its own. */
  static boolean isNest(Parallel parallel) {
    return Statements.contain(parallel.statements(), Statements::repeats);
  }

  /** Whether the points' threads must work together, as in a scan, a scatter or a histogram. */
  static boolean isOrdered(Parallel parallel) {
    return parallel.scans() || !parallel.destinations().isEmpty();
  }
}
