package dev.jera.jit.multicore;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.jit.Programs;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

class KernelCacheTest extends Programs {
  private static final Fault FAULT = new Fault(Fault.Kind.ASSERTION, Span.NONE, "at {}");

  @Test
  void onlyEqualKernelsShareCode() {
    assertSame(codeBelow(70), codeBelow(70));
    assertNotSame(codeBelow(70), codeBelow(71));
  }

  @Test
  void sharedCodeReportsEachKernelsOwnFault() {
    for (int line = 1; line <= 3; line++) {
      var source = new Source("edited.fut", "\n".repeat(line));
      var span = new Span(source, line - 1, line);
      var fault = new Fault(Fault.Kind.ASSERTION, span, "version " + line + " at {}");
      LongBinaryOperator run =
          compile(
              2,
              () -> {
                launch(a, span, i -> checkBelow(i, 123, fault));
                return ZERO;
              });
      Failure.Check failure = assertThrows(Failure.Check.class, () -> run.applyAsLong(500, 0));
      assertEquals("version " + line + " at 123", failure.getMessage());
      assertSame(fault, failure.fault());
    }
  }

  private BoxCode codeBelow(long limit) {
    List<Code> host = code.block(() -> launch(a, Span.NONE, i -> checkBelow(i, limit, FAULT)));
    return KernelCache.compile(
        new KernelSource(new Standalone(1), (Code.Launch) host.getFirst(), List.of()),
        new Settings(1, Settings.Vectors.NEVER, MEMORY_LIMIT, ""));
  }

  private void checkBelow(Local index, long limit, Fault fault) {
    code.emit(new Code.Check(less(index, literal(limit)), fault, List.of(index)));
  }
}
