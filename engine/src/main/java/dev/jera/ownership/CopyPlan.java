package dev.jera.ownership;

import dev.jera.core.Statement;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;

/** Where one definition gains and loses copies. Statements are compared by identity. */
final class CopyPlan {
  record Path(int position, boolean taken) {}

  private final IdentityHashMap<Statement, BitSet> operands = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, BitSet> results = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, Set<Path>> onPaths = new IdentityHashMap<>();
  private final BitSet forHost = new BitSet();
  private final Set<Statement> idle = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Copies one of the statement's {@link Operands} before it runs. */
  void copyOperand(Statement statement, int position) {
    operands.computeIfAbsent(statement, _ -> new BitSet()).set(position);
  }

  /** Copies one result of a loop's body at the end of each iteration. */
  void copyResult(Statement loop, int position) {
    results.computeIfAbsent(loop, _ -> new BitSet()).set(position);
  }

  /** Copies a result, but only if its branch was taken or its loop ran, or only if not. */
  void copyOnPath(Statement statement, int position, boolean taken) {
    onPaths.computeIfAbsent(statement, _ -> new LinkedHashSet<>()).add(new Path(position, taken));
  }

  Set<Path> copiesOnPaths(Statement statement) {
    return onPaths.getOrDefault(statement, Set.of());
  }

  /** Copies one result of an entry point. */
  void copyForHost(int position) {
    forHost.set(position);
  }

  BitSet copiesForHost() {
    return forHost;
  }

  void drop(Statement copy) {
    idle.add(copy);
  }

  BitSet operandsToCopy(Statement statement) {
    return operands.getOrDefault(statement, new BitSet(0));
  }

  BitSet resultsToCopy(Statement loop) {
    return results.getOrDefault(loop, new BitSet(0));
  }

  boolean isIdle(Statement copy) {
    return idle.contains(copy);
  }

  boolean isEmpty() {
    return operands.isEmpty()
        && results.isEmpty()
        && onPaths.isEmpty()
        && forHost.isEmpty()
        && idle.isEmpty();
  }
}
