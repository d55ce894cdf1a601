package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Atomic;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Point;
import dev.jera.gpu.kernel.Step.Store;
import dev.jera.gpu.kernel.Step.Wait;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins accesses to the two halves of an aligned piece of memory, again and again up to 16 bytes.
 * The later load moves up to the earlier one, which is safe even past its check because blocks are
 * padded. The earlier store moves down to the later one.
 */
final class WideAccesses {
  private static final int WIDEST = 16;

  private final Aliases aliases;

  /** The elements in each half. */
  private final int count;

  private record Half(boolean stores, Pointer pointer, Term index, long offset) {}

  private WideAccesses(Aliases aliases, int count) {
    this.aliases = aliases;
    this.count = count;
  }

  static List<Step> run(List<Step> body, Aliases aliases) {
    List<Step> steps = body;
    for (int count = 1; count < WIDEST; count *= 2) {
      steps = new WideAccesses(aliases, count).join(steps);
    }
    return steps;
  }

  private List<Step> join(List<Step> body) {
    var steps = new ArrayList<@Nullable Step>();
    var waiting = new HashMap<Half, Integer>();
    for (Step step : body) {
      if (!waiting.isEmpty() && !(step instanceof Assign)) {
        waiting
            .keySet()
            .removeIf(half -> Steps.contains(step, inner -> obstructs(inner, half, inner == step)));
      }
      Half half = half(step);
      Integer position =
          half == null
              ? null
              : waiting.remove(
                  new Half(half.stores(), half.pointer(), half.index(), half.offset() ^ count));
      if (position == null) {
        if (half != null) {
          waiting.put(half, steps.size());
        }
        steps.add(Steps.withBodies(step, this::join));
      } else if (step instanceof Load later && steps.get(position) instanceof Load earlier) {
        boolean ascending = earlier.address().offset() < later.address().offset();
        Load low = ascending ? earlier : later;
        Load high = ascending ? later : earlier;
        steps.set(position, new Load(Lists.concat(low.targets(), high.targets()), low.address()));
      } else if (step instanceof Store later
          && steps.set(position, null) instanceof Store earlier) {
        boolean ascending = earlier.address().offset() < later.address().offset();
        Store low = ascending ? earlier : later;
        Store high = ascending ? later : earlier;
        steps.add(new Store(low.address(), Lists.concat(low.values(), high.values())));
      }
    }
    return steps.stream().filter(Objects::nonNull).toList();
  }

  private @Nullable Half half(Step step) {
    Address address = Steps.address(step);
    return address != null
            && width(step) == count
            && address.alignment() >= 2L * count
            && 2 * count * address.pointer().element().bytes() <= WIDEST
        ? new Half(step instanceof Store, address.pointer(), address.index(), address.offset())
        : null;
  }

  private static int width(Step step) {
    return step instanceof Load load
        ? load.targets().size()
        : step instanceof Store store ? store.values().size() : 0;
  }

  /** Whether an access to the half, or to its partner, cannot move past the step. */
  private boolean obstructs(Step step, Half half, boolean direct) {
    if (aliases.isFixed(half.pointer())) {
      return false;
    }
    Address address = Steps.address(step);
    if (address == null) {
      return step instanceof Wait || step instanceof Point;
    }
    boolean apart =
        direct
            && address.pointer() == half.pointer()
            && address.index().equals(half.index())
            && step instanceof Store
            && half.stores()
            && (address.offset() + width(step) <= half.offset()
                || half.offset() + count <= address.offset());
    return step instanceof Atomic
        || (!apart
            && (half.stores() || step instanceof Store)
            && aliases.mayOverlap(address.pointer(), half.pointer()));
  }
}
