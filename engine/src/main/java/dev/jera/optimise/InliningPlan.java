package dev.jera.optimise;

import dev.jera.core.Definition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the functions to inline, by the size that each has once its own callees are inlined.
 *
 * <p>A function that is called once costs nothing to inline. Any other must be under a limit, which
 * is higher where a call would stop fusion, and much higher where it would stop vectorisation or an
 * attribute asks. If the program would still outgrow its budget, all limits are halved until it
 * does not.
 */
final class InliningPlan {
  private static final long SCALAR_LIMIT = 60;
  private static final long ARRAY_LIMIT = 600;
  private static final long PARALLEL_LIMIT = 8000;

  /** The statements that any program may grow by, beyond a multiple of its own. */
  private static final long ALLOWANCE = 60_000;

  private static final long GROWTH = 3;

  /** Sizes stop here, so that sums of them cannot overflow. */
  private static final long HUGE = 1L << 40;

  private final CallGraph graph;
  private final boolean wholeKernels;
  private final Map<String, Definition> inlined = new HashMap<>();

  /**
   * Plans for a program.
   *
   * @param wholeKernels whether only the budget limits inlining in parallel code
   */
  InliningPlan(CallGraph graph, boolean wholeKernels) {
    this.graph = graph;
    this.wholeKernels = wholeKernels;
    long budget = ALLOWANCE + GROWTH * graph.nodes().stream().mapToLong(CallGraph.Node::size).sum();
    int halvings = 0;
    while (choose(halvings) > budget && PARALLEL_LIMIT >> halvings > 0) {
      halvings++;
    }
  }

  /** The definition, if calls of it are to be replaced by its body. */
  Optional<Definition> inlined(String function) {
    return Optional.ofNullable(inlined.get(function));
  }

  /** Gives the size of the resulting program. */
  private long choose(int halvings) {
    inlined.clear();
    var sizes = new HashMap<String, Long>();
    var arrays = new HashSet<String>();
    long total = 0;
    for (CallGraph.Node node : graph.nodes()) {
      long size = node.size();
      for (CallGraph.Site site : node.sites()) {
        size = Math.min(HUGE, size + sizes.getOrDefault(site.callee(), 0L));
      }
      if (node.arrays() || node.sites().stream().anyMatch(site -> arrays.contains(site.callee()))) {
        arrays.add(node.name());
      }
      long limit = (arrays.contains(node.name()) ? ARRAY_LIMIT : SCALAR_LIMIT) >> halvings;
      if (graph.isCalledInParallel(node.name())) {
        limit = (wholeKernels ? ALLOWANCE : PARALLEL_LIMIT) >> halvings;
      }
      if (node.definition().kind() == Definition.Kind.ALWAYS_INLINE) {
        limit = Math.max(limit, PARALLEL_LIMIT >> halvings);
      }
      if (isWanted(node, size <= limit)) {
        inlined.put(node.name(), node.definition());
        sizes.put(node.name(), size - 1);
      } else {
        total += size;
      }
    }
    return total;
  }

  private boolean isWanted(CallGraph.Node node, boolean small) {
    return !graph.breaksLoop(node.name())
        && switch (node.definition().kind()) {
          case ALWAYS_INLINE, ORDINARY -> small || graph.callsOf(node.name()) == 1;
          case NEVER_INLINE, CONSTANT, ENTRY -> false;
        };
  }
}
