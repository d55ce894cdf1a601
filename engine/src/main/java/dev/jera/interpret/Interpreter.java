package dev.jera.interpret;

import static java.util.Objects.requireNonNull;

import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.core.Variable;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Frame;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a core program directly. Its arrays live on the Java heap. */
public final class Interpreter implements Executable {
  /** Calls run on a thread of their own, so that recursion can go deep. */
  private static final long STACK_BYTES = 128L << 20;

  private final Map<String, Definition> definitions;
  private final Map<String, Routine> routines = new ConcurrentHashMap<>();
  private final List<Definition> constants;

  public Interpreter(CoreProgram program) {
    definitions = program.byName();
    constants = Lists.filter(program.definitions(), one -> one.kind() == Definition.Kind.CONSTANT);
  }

  @Override
  public Buffer allocate(long bytes) {
    return Transfer.allocate(bytes);
  }

  @Override
  public Entry entry(EntryPoint entry) {
    Definition definition = requireNonNull(definitions.get(entry.definition()));
    return frame -> onDeepStack(() -> run(definition, frame));
  }

  @Override
  public void close() {
    routines.clear();
  }

  private Routine routine(String name) {
    return routines.computeIfAbsent(
        name, _ -> new Routine(requireNonNull(definitions.get(name)), this::routine));
  }

  private void run(Definition definition, Frame frame) {
    for (Definition constant : constants) {
      Routine routine = routine(constant.name());
      routine.run(routine.activation());
    }
    Routine routine = routine(definition.name());
    Registers registers = routine.activation();
    int position = 0;
    for (Variable parameter : definition.parameters()) {
      int slot = routine.parameters[position];
      registers.words[slot] = frame.word(position);
      if (parameter.isArray()) {
        var shape = new long[parameter.type().rank()];
        for (int d = 0; d < shape.length; d++) {
          shape[d] = frame.word(position - shape.length + d);
        }
        registers.arrays[slot] =
            Transfer.read(frame.buffer(position), parameter.primitive(), shape);
      }
      position++;
    }
    routine.run(registers);
    for (int i = 0; i < routine.results.length; i++) {
      Variable result = definition.results().get(i);
      int slot = routine.results[i];
      if (result.isArray()) {
        frame.buffer(position + i, Transfer.write(registers.arrays[slot], result.primitive()));
      } else {
        frame.word(position + i, registers.words[slot]);
      }
    }
  }

  private static void onDeepStack(Runnable call) {
    Step.poll();
    var thrown = new AtomicReference<@Nullable Throwable>();
    Thread worker =
        Thread.ofPlatform()
            .name("jera-interpreter")
            .daemon()
            .stackSize(STACK_BYTES)
            .uncaughtExceptionHandler((_, failure) -> thrown.set(failure))
            .start(call);
    boolean interrupted = false;
    while (worker.isAlive()) {
      try {
        worker.join();
      } catch (InterruptedException _) {
        interrupted = true;
        worker.interrupt();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    switch (thrown.get()) {
      case null -> {}
      case StackOverflowError _ -> throw new Failure.Exhausted("the recursion is too deep");
      case OutOfMemoryError _ -> throw new Failure.Exhausted("the interpreter ran out of heap");
      case RuntimeException failure -> throw failure;
      case Throwable other -> throw new IllegalStateException(other);
    }
  }
}
