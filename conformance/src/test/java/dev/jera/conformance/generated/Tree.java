package dev.jera.conformance.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A generated expression.
 *
 * @param parts formatted into the template; those that are trees are subexpressions
 */
record Tree(Shape shape, String template, List<Object> parts) {
  static Tree of(Shape shape, String template, Object... parts) {
    return new Tree(shape, template, List.of(parts));
  }

  /** Makes subexpressions plain, outermost first, for as long as the tree stays interesting. */
  Tree shrink(Predicate<Tree> interesting) {
    Tree smallest = this;
    for (int next = 0; ; ) {
      List<Tree> candidates = smallest.simpler().toList();
      while (next < candidates.size() && !interesting.test(candidates.get(next))) {
        next++;
      }
      if (next >= candidates.size()) {
        return smallest;
      }
      smallest = candidates.get(next);
    }
  }

  private Stream<Tree> simpler() {
    Stream<Tree> whole = parts.isEmpty() ? Stream.empty() : Stream.of(of(shape, shape.plain()));
    return Stream.concat(whole, IntStream.range(0, parts.size()).boxed().flatMap(this::simplerAt));
  }

  private Stream<Tree> simplerAt(int position) {
    if (!(parts.get(position) instanceof Tree part)) {
      return Stream.empty();
    }
    return part.simpler()
        .map(
            simpler -> {
              var changed = new ArrayList<>(parts);
              changed.set(position, simpler);
              return new Tree(shape, template, changed);
            });
  }

  @Override
  public String toString() {
    return parts.isEmpty() ? template : "(" + template.formatted(parts.toArray()) + ")";
  }
}
