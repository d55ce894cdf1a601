package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Procedure;
import dev.jera.imp.Usage;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.jit.execute.DeepStack;
import dev.jera.jit.execute.Routine;
import dev.jera.loops.Loops;
import dev.jera.loops.Nests;
import java.util.List;
import java.util.function.Supplier;

/**
 * Emits a procedure, which takes its arguments from the strand's words and leaves results there.
 */
public final class ProcedureEmitter {
  private ProcedureEmitter() {}

  /** Nothing is emitted until the procedure is first needed. */
  public static Assembly.Declared<Routine> declare(Linkage linkage, Procedure procedure) {
    return linkage
        .assembly()
        .declare(
            procedure.name(),
            Routine.class,
            methods ->
                DeepStack.call(() -> build(linkage, Loops.forScalarCode(procedure), methods)));
  }

  /**
   * About how much stack one call takes while it is interpreted, which is when it takes most. A
   * procedure that calls no other cannot recurse, and counts as 0.
   */
  public static int frameBytes(Procedure procedure) {
    if (!Usage.contains(procedure.body(), Code.Call.class::isInstance)) {
      return 0;
    }
    return 128 + 16 * (procedure.parameters().size() + Usage.of(procedure.body()).written().size());
  }

  private static MethodBuilder<Routine> build(
      Linkage linkage, Procedure procedure, Supplier<MethodBuilder<Routine>> methods) {
    return Split.emit(
        linkage,
        Foreign.NONE,
        procedure.name(),
        Nests.longLoops(procedure.body()),
        methods,
        emitter -> emit(emitter, procedure));
  }

  private static void emit(ScalarEmitter emitter, Procedure procedure) {
    StrandEmitter services = emitter.services();
    boolean allocates =
        Usage.contains(
            procedure.body(), code -> code instanceof Code.Allocate || code instanceof Code.Call);
    Variable mark = emitter.method().variable(long.class);
    if (allocates) {
      emitter.method().set(mark, services.blocks().invoke("mark"));
    }
    emitter
        .split()
        .sequence(
            emitter,
            StrandEmitter.receiving(procedure.parameters(), part -> part.services().words()));
    emitter.block(procedure.body());
    services.send(procedure.results(), List.of());
    if (allocates) {
      services.releaseExceptWords(mark, procedure.results().size());
    }
  }
}
