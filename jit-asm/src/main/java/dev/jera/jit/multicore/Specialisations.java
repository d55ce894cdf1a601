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
import org.jspecify.annotations.Nullable;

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
  private volatile Version[] versions = {};

  private static final class Version {
    final long[] values;
    final BoxCode code;

    Version(long[] values, BoxCode code) {
      this.values = values;
      this.code = code;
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
    long[] given = combinesFloats && work < leastWork ? general : arguments;
    Version known = find(given);
    return (known == null ? compile(given) : known).code;
  }

  private @Nullable Version find(long[] arguments) {
    for (Version version : versions) {
      if (combinesFloats
          ? specialiser.wouldChoose(version.values, arguments)
          : specialiser.admits(version.values, arguments)) {
        return version;
      }
    }
    return null;
  }

  private synchronized Version compile(long[] arguments) {
    Version known = find(arguments);
    if (known != null) {
      return known;
    }
    long[] values = choose(arguments);
    var version =
        new Version(
            values,
            DeepStack.call(
                () -> KernelCache.compile(kernel.with(specialiser.apply(values)), settings)));
    List<Version> kept = Lists.drop(List.of(versions), versions.length < MOST_KEPT ? 0 : 1);
    versions = Lists.concat(kept, List.of(version)).toArray(Version[]::new);
    return version;
  }

  private long[] choose(long[] arguments) {
    if (combinesFloats) {
      return specialiser.choose(arguments);
    }
    long[] values = specialiser.choose(versions.length < MOST_SPECIALISED ? arguments : general);
    for (Version earlier : versions) {
      Arrays.setAll(values, i -> values[i] == earlier.values[i] ? values[i] : Specialiser.GENERAL);
    }
    return values;
  }

  private static boolean combinesFloats(Code code) {
    return code instanceof Code.Combine combine
        && combine.fold().accumulators().stream().anyMatch(total -> total.type().isFloat());
  }
}
