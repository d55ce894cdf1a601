package dev.jera.jit.multicore;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Term;
import dev.jera.jit.vector.emit.VectorMethod;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Builds one small vector kernel in the background, once in a JVM. Loading and linking the
 * vectoriser and the Vector API takes longer than compiling a kernel does, and while the first
 * program is being optimised there is a core to spare; later its own kernels want them all.
 */
final class Rehearsal {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private static final long MEMORY_LIMIT = 1 << 20;

  private final CodeBuilder code = new CodeBuilder();

  /** Where C2 can do without a first run of the API, the kernel is too short to enter its lanes. */
  private final Term size = literal(VectorMethod.needsApi() ? 64 : 1);

  private Rehearsal() {}

  static void start(Provider provider, Settings settings) {
    if (settings.vectors() == Settings.Vectors.WHEN_WARM
        && Runtime.getRuntime().availableProcessors() > 1
        && !STARTED.getAndSet(true)) {
      Thread.ofPlatform()
          .name("jera-rehearsal")
          .daemon()
          .start(() -> new Rehearsal().run(provider));
    }
  }

  private void run(Provider provider) {
    var entry =
        new EntryPoint(
            "main", "main", "", List.of(), List.of(), new ValueType.Scalar(Primitive.I64));
    var result = new Local("result", Primitive.I64);
    var main = new Procedure("main", List.of(), List.of(result), code.block(() -> host(result)));
    var program =
        new ImperativeProgram(
            new Procedure("constants", List.of(), List.of(), List.of()),
            List.of(main),
            List.of(entry));
    try (Executable executable =
        provider
            .open(new Settings(1, Settings.Vectors.ALWAYS, MEMORY_LIMIT, ""))
            .compile(program)) {
      executable.call(entry, List.of());
    }
  }

  private void host(Local result) {
    Pointer array = code.allocate("array", Primitive.F32, List.of(size));
    var range =
        new Code.Range(new Local("start", Primitive.I64), new Local("end", Primitive.I64), size);
    List<Code> kernel =
        code.block(() -> code.forEach(range.start(), range.end(), i -> point(array, i)));
    code.emit(
        new Code.Launch(new Code.Kernel("rehearsal", Span.NONE), List.of(range), size, kernel));
    code.assign(result, ZERO);
  }

  /** Has the commonest kinds of operation. */
  private void point(Pointer array, Local i) {
    Local x = code.local("x", convert(Primitive.F32, i));
    code.repeatWhile(
        less(x, literal(Primitive.F32, 2)),
        () ->
            code.assign(
                x, apply(Operator.FMA, x, apply(Operator.SQRT, x), literal(Primitive.F32, 1))));
    Term bits = new Term.Apply(Operator.REINTERPRET, Primitive.I32, List.of(x));
    Term shifted = apply(Operator.SHIFT_RIGHT, bits, literal(Primitive.I32, 1));
    Term wide = code.local("wide", convert(Primitive.F64, add(convert(Primitive.I64, shifted), i)));
    code.store(array, i, convert(Primitive.F32, multiply(wide, wide)));
  }
}
