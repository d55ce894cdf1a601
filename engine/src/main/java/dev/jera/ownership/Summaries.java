package dev.jera.ownership;

import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.util.Lists;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What each function does with memory. A function that is called before it has been analysed is
 * first taken to overwrite and share nothing; summaries then only grow, so recursion settles.
 */
final class Summaries {
  /**
   * The effect of a call.
   *
   * @param consumed the parameters that it may overwrite
   * @param memory for each result, the memory that it may lie in. A number below that of the
   *     parameters is that parameter's. The next is read-only memory. Any after that is fresh
   *     memory, which results share if they share the number.
   * @param viewed the results that may not be whole arrays in row-major order
   */
  record Summary(BitSet consumed, List<BitSet> memory, BitSet viewed) {
    Summary join(Summary other) {
      return new Summary(
          union(consumed, other.consumed),
          Lists.zip(memory, other.memory, Summary::union),
          union(viewed, other.viewed));
    }

    private static BitSet union(BitSet first, BitSet second) {
      var both = (BitSet) first.clone();
      both.or(second);
      return both;
    }
  }

  private final Map<String, Summary> known = new HashMap<>();
  private final Map<String, EntryPoint> entryPoints = new HashMap<>();
  private final Set<String> consulted = new HashSet<>();
  private boolean misled;

  Summaries(CoreProgram program) {
    program.entryPoints().forEach(entry -> entryPoints.put(entry.definition(), entry));
    for (Definition definition : program.definitions()) {
      List<BitSet> memory = Lists.map(definition.results(), _ -> new BitSet());
      known.put(definition.name(), new Summary(new BitSet(), memory, new BitSet()));
    }
  }

  Summary of(String function) {
    consulted.add(function);
    return Objects.requireNonNull(known.get(function), function);
  }

  void record(String function, Summary found) {
    Summary before = Objects.requireNonNull(known.get(function), function);
    Summary after = before.join(found);
    known.put(function, after);
    misled |= consulted.contains(function) && !after.equals(before);
  }

  /** Whether a summary has grown after it was used, since this was last asked. */
  boolean wereMisleading() {
    boolean answer = misled;
    misled = false;
    consulted.clear();
    return answer;
  }

  /** For each array parameter of an entry point's definition, whether the host gives it up. */
  Optional<List<Boolean>> givenByHost(Definition definition) {
    return Optional.ofNullable(entryPoints.get(definition.name()))
        .map(
            entry ->
                Lists.flatMap(
                    entry.parameters(),
                    parameter ->
                        Collections.nCopies(
                            Lists.filter(parameter.type().leaves(), leaf -> leaf.rank() > 0).size(),
                            parameter.consumed())));
  }
}
