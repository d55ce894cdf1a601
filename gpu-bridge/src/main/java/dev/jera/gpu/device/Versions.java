package dev.jera.gpu.device;

import dev.jera.gpu.kernel.Range;
import dev.jera.gpu.kernel.Template;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The compiled versions of a kernel: a general one, and one that assumes what all launches so far
 * have had in common. An integer argument that has always been the same becomes a constant; one
 * that has varied is assumed to stay about as small.
 *
 * <p>The special version is compiled for a large launch, or after many small ones. A launch that
 * breaks its assumptions widens them, and a kernel is compiled only a few times. In a loop, where
 * more is likely to follow, it widens them for all the sizes that the loop works out.
 */
final class Versions {
  private static final long LARGE_LAUNCH = 1 << 16;

  /**
   * A small launch gains a microsecond or two, and the driver holds up all calls while it compiles.
   */
  private static final int MANY_LAUNCHES = 4000;

  /** So many in one call will keep coming, and that call may as well be the one that waits. */
  private static final int MANY_IN_A_CALL = 100;

  private static final int MOST_SPECIALISATIONS = 6;

  private static final List<Range> WIDENINGS =
      List.of(new Range(0, 1 << 14), new Range(0, 1 << 22), new Range(0, 1 << 30), Range.ANY);

  private final Resident program;
  private final Template template;
  private final Template.Shape shape;

  /** What a loop around the launch assigns. */
  private final Set<Slot> changing;

  /** For each argument, and last for the number of blocks. Empty before the first launch. */
  private final List<Range> seen = new ArrayList<>();

  private Resident.@Nullable Compiled general;

  /** Holds for all of {@link #seen}. */
  private Resident.@Nullable Compiled special;

  private int generalLaunches;
  private long lastCall;
  private int launchesInCall;
  private int specialisations;

  Versions(Resident program, Template template, Template.Shape shape, Set<Slot> changing) {
    this.program = program;
    this.template = template;
    this.shape = shape;
    this.changing = changing;
  }

  synchronized Resident.Compiled choose(long call, long blocks, long[] arguments) {
    launchesInCall = call == lastCall ? launchesInCall + 1 : 1;
    lastCall = call;
    int arity = template.arity();
    for (int i = 0; i <= arity; i++) {
      observe(i, i < arity ? arguments[i] : blocks);
    }
    if (special == null && specialisations < MOST_SPECIALISATIONS && isHot(blocks)) {
      specialisations++;
      generalLaunches = 0;
      List<Range> ranges = List.copyOf(seen.subList(0, arity));
      special = compile(new Template.Assumptions(shape, seen.getLast(), ranges, true));
    }
    if (special != null) {
      return special;
    }
    generalLaunches++;
    if (general == null) {
      general = compile(template.anything(shape));
    }
    return general;
  }

  private void observe(int position, long value) {
    if (position == seen.size()) {
      boolean integer =
          position >= template.inputs().size()
              || (template.inputs().get(position) instanceof Local local
                  && !local.type().isFloat());
      seen.add(integer ? Range.exactly(value) : Range.ANY);
    } else if (!seen.get(position).contains(value)) {
      widen(position, value, changing.isEmpty() ? WIDENINGS : Lists.drop(WIDENINGS, 1));
      for (int other = 0; other < template.inputs().size(); other++) {
        Range range = seen.get(other);
        if (changing.contains(template.inputs().get(other)) && range.low() > 1) {
          widen(other, range.low(), Lists.drop(WIDENINGS, 1));
        }
      }
      special = null;
    }
  }

  private void widen(int position, long value, List<Range> choices) {
    Range before = seen.get(position);
    seen.set(
        position,
        choices.stream()
            .filter(range -> range.contains(value) && before.within(range))
            .findFirst()
            .orElseThrow());
  }

  private boolean isHot(long blocks) {
    return switch (program.settings.vectors()) {
      case NEVER -> false;
      case WHEN_WARM ->
          blocks * shape.threads() >= LARGE_LAUNCH
              || generalLaunches >= MANY_LAUNCHES
              || Math.min(generalLaunches, launchesInCall) >= MANY_IN_A_CALL;
      case ALWAYS -> true;
    };
  }

  private Resident.Compiled compile(Template.Assumptions assumptions) {
    return program.load(template.compile(assumptions));
  }
}
