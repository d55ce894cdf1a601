package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.jit.vector.reshape.Blocking;
import dev.jera.jit.vector.reshape.Flattener;
import dev.jera.jit.vector.reshape.InsideOut;
import dev.jera.jit.vector.reshape.Segments;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;

/** A kernel's loop nests, in the forms that suit lanes best. */
final class Reshaper extends CodeRewriter {
  /** The cost of transposing one element, beside fused multiply-adds. */
  private static final double COPY_BESIDE_TILES = 4 * Plan.COPY;

  private final Trips trips;
  private final Optional<Plan.Pins> pins;
  private final ToDoubleBiFunction<List<Code>, Double> cost;
  private final Set<Term> blockedStarts = new HashSet<>();
  private final Set<Term> innerStarts = new HashSet<>();

  /** The function gives the least cost of some code, at a cost for transposing an element. */
  Reshaper(Trips trips, Optional<Plan.Pins> pins, ToDoubleBiFunction<List<Code>, Double> cost) {
    this.trips = trips;
    this.pins = pins;
    this.cost = cost;
  }

  @Override
  public void code(Code code) {
    Code copy = copy(code);
    out.emit(copy instanceof Code.For loop ? reshaped(loop) : List.of(copy));
  }

  /** Whether this side of the box is the rows of a product that is tiled for the cache. */
  boolean isBlockedAlong(Code.Range range) {
    return blockedStarts.contains(range.start());
  }

  /** Whether the loop along this side of the box has moved inside the loop over its columns. */
  boolean hasMovedInside(Code.Range range) {
    return innerStarts.contains(range.start());
  }

  /** Only sizes show whether a nest should be taken apart, and a pinned loop keeps its place. */
  private List<Code> reshaped(Code.For loop) {
    if (Segments.suit(loop)) {
      return Segments.split(loop, trips);
    }
    boolean isFree = pins.filter(fixed -> !Usage.contains(List.of(loop), fixed::hold)).isPresent();
    return Flattener.run(loop, trips)
        .or(() -> isFree ? withRowsInside(loop) : Optional.empty())
        .orElse(List.of(loop));
  }

  private Optional<List<Code>> withRowsInside(Code.For nest) {
    Optional<List<Code>> blocked = Blocking.run(nest, trips);
    blocked.ifPresent(_ -> blockedStarts.add(nest.from()));
    Optional<List<Code>> turned = blocked.or(() -> insideOut(nest));
    turned.ifPresent(_ -> innerStarts.add(nest.from()));
    return turned;
  }

  private Optional<List<Code>> insideOut(Code.For nest) {
    return InsideOut.run(nest, trips)
        .filter(
            turned ->
                cost.applyAsDouble(turned, COPY_BESIDE_TILES)
                    < Plan.MARGIN * cost.applyAsDouble(List.of(nest), COPY_BESIDE_TILES));
  }
}
