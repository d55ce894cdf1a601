package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Procedure;
import java.util.List;

/** The loop passes, in the order and at the moments that they run. */
public final class Loops {
  private static final int MOST_FLATTENED_AXES = 3;

  private Loops() {}

  /** Cleans up a whole program for a CPU. Code grows only by tiny loops and tiny kernels. */
  public static ImperativeProgram tidy(ImperativeProgram program) {
    return program.map(
        procedure -> TinyLaunches.run(DeadCode.run(Hoister.run(simplify(procedure)))));
  }

  /**
   * Frees a CPU kernel's loops of checks, clamps and remainders. This multiplies its code, so it
   * waits until the kernel is launched, when its small sizes are known too. The result takes no
   * more from the host than the kernel did.
   */
  public static Code.Launch split(Code.Launch kernel) {
    Procedure plain = DeadCode.run(Hoister.run(simplify(around(List.of(kernel)))));
    for (int axes = 1; axes < MOST_FLATTENED_AXES; axes++) {
      Procedure nested = Unflattener.run(plain);
      if (nested.equals(plain)) {
        break;
      }
      plain = DeadCode.run(Hoister.run(Simplifier.run(nested)));
    }
    Procedure split = Hoister.run(Simplifier.run(Splitter.run(plain)));
    return (Code.Launch) Coalescer.run(DeadCode.run(split)).body().getFirst();
  }

  /** Every kernel as it is split when none of its sizes is small. */
  public static ImperativeProgram split(ImperativeProgram program) {
    var rewriter =
        new CodeRewriter() {
          @Override
          public void code(Code code) {
            out.emit(code instanceof Code.Launch kernel ? split(kernel) : copy(code));
          }
        };
    return program.map(procedure -> procedure.withBody(rewriter.block(procedure.body())));
  }

  /**
   * The last steps before scalar code is emitted. Kernels that the code launches stay as they are.
   */
  public static Procedure forScalarCode(Procedure procedure) {
    Procedure multiplied = Reciprocals.run(procedure);
    return Forwarder.run(multiplied.equals(procedure) ? procedure : Hoister.run(multiplied));
  }

  /** The same for the body of a kernel. */
  public static List<Code> forScalarCode(List<Code> body) {
    return forScalarCode(around(body)).body();
  }

  private static Procedure simplify(Procedure procedure) {
    Procedure simple = Simplifier.run(procedure);
    Procedure inRegisters = Registers.run(simple);
    return inRegisters.equals(simple) ? simple : Simplifier.run(inRegisters);
  }

  private static Procedure around(List<Code> body) {
    return new Procedure("kernel", List.of(), List.of(), body);
  }
}
