package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.DeepStack;
import dev.jera.loops.Specialiser;
import dev.jera.util.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Compiles a kernel when it is first launched, for the small sizes and divisors of that launch. If
 * a later launch has others, the next version keeps only the values that both share, and the one
 * after that keeps none.
 */
final class Specialisations implements Function<long[], BoxCode> {
  private static final int MOST_SPECIALISED = 2;

  private final KernelSource kernel;
  private final Function<KernelSource, BoxCode> compiler;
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

  Specialisations(KernelSource kernel, Function<KernelSource, BoxCode> compiler) {
    this.kernel = kernel;
    this.compiler = compiler;
  }

  @Override
  public BoxCode apply(long[] arguments) {
    List<Version> known = versions;
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).accepts(arguments)) {
        return known.get(i).code;
      }
    }
    return DeepStack.call(
        () -> {
          compile(known.size(), arguments);
          return apply(arguments);
        });
  }

  private synchronized void compile(int count, long[] arguments) {
    if (versions.size() != count) {
      return;
    }
    long[] values = Specialiser.choose(kernel.launch(), kernel.parameters(), arguments);
    if (count == MOST_SPECIALISED) {
      Arrays.fill(values, Specialiser.GENERAL);
    }
    for (Version earlier : versions) {
      Arrays.setAll(values, i -> values[i] == earlier.values[i] ? values[i] : Specialiser.GENERAL);
    }
    Code.Launch launch = Specialiser.apply(kernel.launch(), kernel.parameters(), values);
    BoxCode code = compiler.apply(kernel.with(launch));
    versions = Lists.concat(versions, List.of(new Version(values, code)));
  }
}
