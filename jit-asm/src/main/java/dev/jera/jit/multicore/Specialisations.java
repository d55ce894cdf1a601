package dev.jera.jit.multicore;

import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles a kernel when it is first launched. */
final class Specialisations implements Function<long[], BoxCode> {
  private final KernelSource kernel;
  private final Function<KernelSource, BoxCode> compiler;
  private volatile @Nullable BoxCode general;

  Specialisations(KernelSource kernel, Function<KernelSource, BoxCode> compiler) {
    this.kernel = kernel;
    this.compiler = compiler;
  }

  @Override
  public BoxCode apply(long[] arguments) {
    BoxCode code = general;
    return code == null ? compile() : code;
  }

  private synchronized BoxCode compile() {
    BoxCode code = general;
    if (code == null) {
      code = compiler.apply(kernel);
      general = code;
    }
    return code;
  }
}
