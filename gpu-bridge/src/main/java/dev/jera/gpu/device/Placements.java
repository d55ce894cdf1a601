package dev.jera.gpu.device;

import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Procedure;

/** Tells users what runs where: a line for each kernel, and for each nest that the host runs. */
final class Placements extends CodeWalker {
  private final StringBuilder report = new StringBuilder();
  private String procedure = "";

  private Placements() {}

  static String report(ImperativeProgram program) {
    var placements = new Placements();
    for (Procedure procedure : program.procedures()) {
      placements.procedure = procedure.name();
      placements.block(procedure.body());
    }
    return placements.report.toString();
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.GridLaunch launch) {
      Span span = launch.kernel().span();
      report.append("device: ").append(launch.kernel().name());
      report.append(span.equals(Span.NONE) ? "" : " at " + span);
      boolean bounded = launch.kernel().name().startsWith("segmap_bounded");
      report.append(bounded ? "; the host finishes points that make long arrays\n" : "\n");
      return;
    }
    if (code instanceof Code.For loop && loop.independent()) {
      report.append("host: a parallel loop in ").append(procedure);
      report.append(", which a GPU thread cannot run or is marked sequential\n");
    }
    super.code(code);
  }
}
