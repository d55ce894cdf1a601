package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Extents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The assignments of a nest that give the same value anywhere in their iteration. When the nest is
 * taken apart, each part repeats those that it needs.
 */
final class Prologue {
  private final Extents extents;
  private final Set<Slot> written;
  private final Set<Slot> unsettled;
  private final List<Code.Assign> assignments = new ArrayList<>();

  Prologue(Code.For nest) {
    this.extents = new Extents(List.of(nest));
    this.written = Usage.of(List.of(nest)).written();
    this.unsettled = new HashSet<>(written);
    unsettled.addAll(new Effects(nest.body()).stored);
    enter(nest);
  }

  /** Whether the iterations of a nest, and the parts of each, could run in another order. */
  static boolean mayTakeApart(Code.For nest) {
    return isPlain(nest)
        && nest.body().stream().anyMatch(Code.For.class::isInstance)
        && !Usage.contains(nest.body(), code -> !isFreeToReorder(code));
  }

  static boolean isPlain(Code.For loop) {
    return loop.independent() && loop.scratch().isEmpty();
  }

  /** A check is not, since the first that fails is the one to report. */
  private static boolean isFreeToReorder(Code code) {
    return code instanceof Code.Assign
        || code instanceof Code.Store
        || code instanceof Code.If
        || code instanceof Code.For
        || code instanceof Code.While
        || code instanceof Code.Combine;
  }

  /** Whether an inner loop has the same bounds throughout the nest. */
  boolean isRectangular(Code.For loop) {
    return Collections.disjoint(
        written, Usage.in(walker -> walker.terms(List.of(loop.from(), loop.to()))).read());
  }

  /** Lets later assignments depend on the loop's index. */
  void enter(Code.For loop) {
    unsettled.remove(loop.index());
  }

  /** Takes the next statement, if it may be repeated. */
  boolean take(Code code) {
    if (code instanceof Code.Assign assign
        && !extents.isMutable(assign.target())
        && Collections.disjoint(unsettled, Usage.of(List.of(code)).read())) {
      unsettled.remove(assign.target());
      return assignments.add(assign);
    }
    return false;
  }

  List<Code.Assign> assignments() {
    return assignments;
  }

  /** The assignments that a part needs, in order. */
  List<Code> before(List<Code> part) {
    Set<Slot> needed = new HashSet<>(Usage.of(part).read());
    List<Code> before = new ArrayList<>();
    for (Code.Assign assign : assignments.reversed()) {
      if (needed.contains(assign.target())) {
        before.addFirst(assign);
        needed.addAll(Usage.of(List.of(assign)).read());
      }
    }
    return before;
  }
}
