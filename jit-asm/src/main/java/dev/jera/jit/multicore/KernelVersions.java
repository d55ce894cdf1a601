package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.ImperativeProgram;
import dev.jera.jit.bytecode.HotSpot;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.vector.Vectoriser;
import dev.jera.runtime.Settings;

/** Chooses the implementations that a kernel has. */
final class KernelVersions {
  private KernelVersions() {}

  static BoxCode compile(KernelSource kernel, Settings settings) {
    return Vectoriser.compile(kernel, settings.vectors(), HotSpot.HAS_FMA);
  }

  /** What the vectoriser makes of each kernel, for {@code jera dump}. */
  static String report(ImperativeProgram program) {
    var text = new StringBuilder();
    var kernels =
        new CodeWalker() {
          @Override
          public void code(Code code) {
            if (code instanceof Code.Launch launch) {
              text.append(launch.kernel().name())
                  .append(" at ")
                  .append(launch.kernel().span())
                  .append('\n');
              Vectoriser.describe(launch)
                  .forEach(line -> text.append("  ").append(line).append('\n'));
            }
            super.code(code);
          }
        };
    kernels.block(program.initialiser().body());
    program.procedures().forEach(procedure -> kernels.block(procedure.body()));
    return text.toString();
  }
}
