package dev.jera.jit;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.multicore.MulticoreProvider;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;

/** Builds imperative programs whose entry point takes two {@code i64}s and gives one. */
public class Programs {
  protected static final long MEMORY_LIMIT = 64 << 20;

  private static final ValueType WORD = new ValueType.Scalar(Primitive.I64);
  private static final EntryPoint MAIN =
      new EntryPoint(
          "main",
          "main",
          "",
          List.of(),
          List.of(
              new EntryPoint.Parameter("a", WORD, false),
              new EntryPoint.Parameter("b", WORD, false)),
          WORD);

  protected final CodeBuilder code = new CodeBuilder();
  protected final Local a = new Local("a", Primitive.I64);
  protected final Local b = new Local("b", Primitive.I64);
  protected final List<Procedure> helpers = new ArrayList<>();

  protected static Provider.Machine machine(int threads) {
    return machine(threads, Settings.Vectors.NEVER);
  }

  private static Provider.Machine machine(int threads, Settings.Vectors vectors) {
    return new MulticoreProvider().open(new Settings(threads, vectors, MEMORY_LIMIT, ""));
  }

  /** The action writes the body and gives the result. */
  protected final ImperativeProgram program(Supplier<Term> body) {
    var result = new Local("result", Primitive.I64);
    List<Code> block = code.block(() -> code.assign(result, body.get()));
    var main = new Procedure("main", List.<Slot>of(a, b), List.of(result), block);
    return new ImperativeProgram(
        new Procedure("constants", List.of(), List.of(), List.of()),
        Lists.concat(helpers, List.of(main)),
        List.of(MAIN));
  }

  protected final LongBinaryOperator compile(int threads, Supplier<Term> body) {
    return compile(threads, Settings.Vectors.NEVER, body);
  }

  protected final LongBinaryOperator compile(
      int threads, Settings.Vectors vectors, Supplier<Term> body) {
    Executable.Entry entry = machine(threads, vectors).compile(program(body)).entry(MAIN);
    return (first, second) -> {
      var frame = new Frame(3);
      frame.word(0, first);
      frame.word(1, second);
      entry.call(frame);
      return frame.word(2);
    };
  }

  /** A kernel that is worth sharing, however few points it has. */
  protected final void launch(Term size, Span span, Consumer<Local> point) {
    launch(size, span, 1 << 20, point);
  }

  protected final void launch(Term size, Span span, long work, Consumer<Local> point) {
    var range =
        new Code.Range(new Local("start", Primitive.I64), new Local("end", Primitive.I64), size);
    code.emit(
        new Code.Launch(
            new Code.Kernel("kernel", span),
            List.of(range),
            Terms.literal(work),
            code.block(() -> code.forEach(range.start(), range.end(), point))));
  }
}
