package dev.jera.optimise;

import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Statement;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The calls among the definitions that the entry points reach. */
final class CallGraph {
  /**
   * A call.
   *
   * @param parallel whether it stands within a {@code Parallel} or a function value of its caller
   */
  record Site(String callee, boolean parallel) {}

  /**
   * A definition, measured.
   *
   * @param size how many statements it has
   * @param arrays whether it has a {@code Parallel} of its own
   */
  record Node(Definition definition, int size, boolean arrays, List<Site> sites) {
    String name() {
      return definition.name();
    }
  }

  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private final Set<String> loopBreakers = new HashSet<>();
  private final Set<String> calledInParallel = new HashSet<>();

  CallGraph(CoreProgram program) {
    var definitions = new HashMap<String, Definition>();
    program.definitions().forEach(definition -> definitions.put(definition.name(), definition));
    var reached = new HashMap<String, Node>();
    var pending = new ArrayDeque<String>(Lists.map(program.entryPoints(), EntryPoint::definition));
    while (!pending.isEmpty()) {
      String name = pending.remove();
      if (!reached.containsKey(name)) {
        Node node = new Survey().of(Objects.requireNonNull(definitions.get(name), name));
        reached.put(name, node);
        node.sites().forEach(site -> pending.add(site.callee()));
      }
    }
    var earlier = new HashSet<String>();
    for (Definition definition : program.definitions()) {
      Node node = reached.get(definition.name());
      if (node != null) {
        nodes.add(node);
        for (Site site : node.sites()) {
          calls.merge(site.callee(), 1, Integer::sum);
          if (!earlier.contains(site.callee())) {
            loopBreakers.add(site.callee());
          }
        }
        earlier.add(node.name());
      }
    }
    for (Node node : nodes.reversed()) {
      for (Site site : node.sites()) {
        if (site.parallel() || calledInParallel.contains(node.name())) {
          calledInParallel.add(site.callee());
        }
      }
    }
  }

  /** The program without the definitions that no entry point reaches. */
  static CoreProgram prune(CoreProgram program) {
    return new CoreProgram(
        Lists.map(new CallGraph(program).nodes, Node::definition), program.entryPoints());
  }

  /** Callees first, except for loop breakers. */
  List<Node> nodes() {
    return nodes;
  }

  int callsOf(String function) {
    return calls.getOrDefault(function, 0);
  }

  /** Every cycle of calls has a function for which this holds. */
  boolean breaksLoop(String function) {
    return loopBreakers.contains(function);
  }

  boolean isCalledInParallel(String function) {
    return calledInParallel.contains(function);
  }

  private static final class Survey extends Walker {
    private final List<Site> sites = new ArrayList<>();
    private int size;
    private int depth;
    private boolean arrays;

    Node of(Definition definition) {
      body(definition.body());
      return new Node(definition, size, arrays, sites);
    }

    @Override
    public void statement(Statement statement) {
      size++;
      switch (statement.expression()) {
        case Operation _ -> {}
        case Call call -> sites.add(new Site(call.function(), depth > 0));
        case Parallel _, Derivative _, CustomAdjoint _ -> {
          arrays = true;
          depth++;
          expression(statement.expression());
          depth--;
        }
        default -> expression(statement.expression());
      }
    }
  }
}
