package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.DeepStack;
import dev.jera.loops.Specialiser;
import dev.jera.runtime.Settings;
import dev.jera.util.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Compiles a kernel when it is first launched, for the small sizes and divisors of that launch. If
 * a later launch has others, the next version keeps only the values that both share, and the one
 * after that keeps none.
 *
 * <p>Versions may combine floats in different orders, so for a kernel that does, the choice depends
 * on the launch alone: a large one, or one in a loop, gets exactly its own values, and any other
 * none.
 */
final class Specialisations {
  private static final int MOST_SPECIALISED = 2;
  private static final int MOST_KEPT = 16;
  private static final long WORTH_A_VERSION = 1 << 20;

  private final KernelSource kernel;
  private final Settings settings;
  private final Specialiser specialiser;
  private final boolean combinesFloats;
  private final long leastWork;
  private final long[] general;
  private volatile List<Version> versions = List.of();

  private static final class Version {
    final long[] values;
    final BoxCode code;

    Version(long[] values, BoxCode code) {
      this.values = values;
      this.code = code;
    }

    boolean accepts(long[] arguments) {
      for (int i = 0; i < values.length; i++) {
        if (values[i] != Specialiser.GENERAL && values[i] != arguments[i]) {
          return false;
        }
      }
      return true;
    }
  }

  Specialisations(KernelSource kernel, Set<Slot> changing, Settings settings) {
    this.kernel = kernel;
    this.settings = settings;
    this.specialiser = new Specialiser(kernel.launch(), kernel.parameters(), changing);
    this.combinesFloats = Usage.contains(kernel.launch().body(), Specialisations::combinesFloats);
    this.leastWork = changing.isEmpty() ? WORTH_A_VERSION : 0;
    this.general = new long[kernel.parameters().size()];
    Arrays.fill(general, Specialiser.GENERAL);
  }

  BoxCode select(long[] arguments, long work) {
    List<Version> known = versions;
    if (combinesFloats) {
      return work < leastWork ? exactly(general, known) : forExactly(arguments, known);
    }
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).accepts(arguments)) {
        return known.get(i).code;
      }
    }
    long[] values =
        known.size() < MOST_SPECIALISED ? specialiser.choose(arguments) : general.clone();
    for (Version earlier : known) {
      Arrays.setAll(values, i -> values[i] == earlier.values[i] ? values[i] : Specialiser.GENERAL);
    }
    return compile(values, known);
  }

  private BoxCode forExactly(long[] arguments, List<Version> known) {
    for (int i = 0; i < known.size(); i++) {
      if (specialiser.wouldChoose(known.get(i).values, arguments)) {
        return known.get(i).code;
      }
    }
    return compile(specialiser.choose(arguments), known);
  }

  private BoxCode exactly(long[] values, List<Version> known) {
    for (int i = 0; i < known.size(); i++) {
      if (Arrays.equals(known.get(i).values, values)) {
        return known.get(i).code;
      }
    }
    return compile(values, known);
  }

  private synchronized BoxCode compile(long[] values, List<Version> seen) {
    if (!versions.equals(seen)) {
      return exactly(values, versions);
    }
    BoxCode code =
        DeepStack.call(() -> KernelCache.compile(kernel.with(specialiser.apply(values)), settings));
    List<Version> kept = Lists.drop(seen, seen.size() < MOST_KEPT ? 0 : 1);
    versions = Lists.concat(kept, List.of(new Version(values, code)));
    return code;
  }

  private static boolean combinesFloats(Code code) {
    return code instanceof Code.Combine combine
        && combine.fold().accumulators().stream().anyMatch(total -> total.type().isFloat());
  }
}
