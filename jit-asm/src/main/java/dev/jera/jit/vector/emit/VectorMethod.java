package dev.jera.jit.vector.emit;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.emit.Linkage;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.vector.machine.Leaf;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A leaf as a JVM method.
 *
 * <p>Note [Compiling without running]. Until C2 has compiled it, vector code is a hundred times
 * slower than scalar code. And when it earns its compilation by running, C2 leaves out each branch
 * that has not been taken yet, so that the first odd row sends it back to the interpreter. So the
 * method is instead <i>poked</i>: called thousands of times in modes that leave at once. C2 then
 * compiles the whole body, since it prunes only where it has counts. The way into the body must be
 * seen to be taken without the body running, so some pokes take it and are thrown out by a call.
 * Whether C2 has finished shows in the time of a large unused allocation, which only C2 removes.
 */
public final class VectorMethod {
  private static final int POKES = 1024;
  private static final int POKES_FOR_EACH_THROW = 64;
  private static final int PROBES = 2;
  private static final int PROBE_WORDS = 1 << 15;

  /** Much less than it takes to clear that many words. */
  private static final long PROBE_NANOSECONDS = 1000;

  private static final long[] NO_WORDS = {};

  @SuppressWarnings(
      "StaticAssignmentOfThrowable") // It has no trace, and is thrown by the thousand.
  private static final Poked POKED = new Poked();

  private final MethodBuilder<LeafCode> method;
  private final LeafCode code;
  private final Primer primer;
  private final boolean usesApi;
  private final Expression routine;
  private @Nullable Runnable training;

  private static final class Poked extends RuntimeException {
    private static final long serialVersionUID = 1;

    Poked() {
      super("a poke left through the gate", null, false, false);
    }
  }

  public VectorMethod(Linkage linkage, Leaf leaf) {
    this.primer = new Primer(linkage.assembly());
    // Calls of intrinsics take up to twice the bytes.
    Optional<MethodBuilder<LeafCode>> direct =
        Intrinsic.areAvailable()
            ? Optional.of(LeafEmitter.emit(linkage, leaf, primer, true))
                .filter(MethodBuilder::isCompilable)
            : Optional.empty();
    this.usesApi = direct.isEmpty();
    this.method = direct.orElseGet(() -> LeafEmitter.emit(linkage, leaf, primer, false));
    this.code = method.load();
    this.routine =
        linkage
            .assembly()
            .declare(leaf.name(), Routine.class, methods -> adapt(methods.get()))
            .expression();
  }

  /** Whether this JVM keeps the vector intrinsics to itself. */
  public static boolean needsApi() {
    return !Intrinsic.areAvailable();
  }

  /** The {@link Routine} by which generated code calls the leaf. */
  public Expression routine() {
    return routine;
  }

  /** Brings the method nearer to its compilation, and keeps its place in the compiler's queue. */
  public void poke() {
    if (training == null) {
      method.loadNamedClasses();
      if (usesApi) {
        primer.link();
      }
      training = primer.training();
    }
    training.run();
    for (int poke = 0; poke < POKES; poke++) {
      try {
        code.run(poke % POKES_FOR_EACH_THROW == 0 ? -1 : 1, null, NO_WORDS);
      } catch (Poked expected) {
        // The gate's own profile must show that it can be passed.
        gate(0);
      }
    }
  }

  /** Whether the method is small enough for HotSpot to compile at all. */
  public boolean fits() {
    return method.isCompilable();
  }

  /** Whether C2's code is in place. One slow moment is no proof against it. */
  public boolean isCompiled() {
    for (int attempt = 0; attempt < PROBES; attempt++) {
      if (isQuick()) {
        return true;
      }
    }
    return false;
  }

  private boolean isQuick() {
    long start = System.nanoTime();
    code.run(PROBE_WORDS, null, NO_WORDS);
    return System.nanoTime() - start < PROBE_NANOSECONDS;
  }

  private MethodBuilder<Routine> adapt(MethodBuilder<Routine> adapter) {
    Expression leaf = adapter.constant(LeafCode.class, code);
    adapter.run(leaf.invoke("run", Expression.of(0), adapter.parameter(0), adapter.parameter(1)));
    return adapter;
  }

  /** For generated code. */
  public static void gate(int mode) {
    if (mode < 0) {
      throw POKED;
    }
  }

  /** For generated code. */
  public static RuntimeException unreachable() {
    return new IllegalStateException("a check failed in a lane but not on its own");
  }
}
