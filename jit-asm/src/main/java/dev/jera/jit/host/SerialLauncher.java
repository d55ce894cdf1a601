package dev.jera.jit.host;

import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.execute.Strand;
import java.util.Arrays;

/** Runs a CPU kernel on the calling thread, for a back end that has no others. */
final class SerialLauncher implements Routine {
  private final BoxCode code;
  private final int arguments;
  private final int ranges;

  SerialLauncher(KernelSource kernel) {
    this.code = kernel.scalar();
    this.arguments = kernel.parameters().size();
    this.ranges = kernel.launch().ranges().size();
  }

  @Override
  public void run(Strand strand, long[] words) {
    if (Arrays.stream(words, arguments, arguments + ranges).allMatch(size -> size > 0)) {
      strand.run(code, words, BoxCode.whole(words, arguments, ranges));
    }
  }
}
