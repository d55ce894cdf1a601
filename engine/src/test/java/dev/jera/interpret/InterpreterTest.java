package dev.jera.interpret;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jera.Backend;
import dev.jera.CancelledException;
import dev.jera.Engine;
import dev.jera.ExhaustedException;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Type;
import dev.jera.core.ValueType;
import dev.jera.runtime.Frame;
import dev.jera.scalar.Primitive;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

final class InterpreterTest {
  private static final Options OPTIONS = Options.defaults().backend(Backend.INTERPRETER);

  /** Runs statements that have no parameters and no results. */
  private static void run(Consumer<Builder> write) {
    var out = new Builder();
    var body = new Body(out.scope(() -> write.accept(out)), List.of());
    var main = new Definition("main", Definition.Kind.ENTRY, List.of(), List.of(), body);
    var entry =
        new EntryPoint("main", "main", "", List.of(), List.of(), new ValueType.Product(List.of()));
    try (var interpreter = new Interpreter(new CoreProgram(List.of(main), List.of(entry)))) {
      interpreter.entry(entry).call(new Frame(0));
    }
  }

  private static Type numbers(long size) {
    return new Type(Primitive.I64, List.of(Atom.of(size)));
  }

  @Test
  void findsAnUntrueSize() {
    assertThrows(
        IllegalStateException.class,
        () -> run(out -> out.let("wrong", numbers(3), new Copy(out.blank(numbers(2))))));
  }

  @Test
  void findsAnUncheckedIndex() {
    assertThrows(
        IllegalStateException.class,
        () -> run(out -> out.index(out.blank(numbers(2)), List.of(Atom.of(2)))));
  }

  @Test
  void recursesDeeplyAndSurvivesRunningOutOfStack() {
    String source =
        "def depth (n: i64) : i64 = if n == 0 then 0 else 1 + depth (n - 1)\ndef main = depth";
    try (Program program = Engine.load(source, OPTIONS)) {
      assertThrows(ExhaustedException.class, () -> program.call("main", -1L));
      assertEquals(50_000L, program.call(Long.class, "main", 50_000L));
    }
  }

  @Test
  void stopsAtTheDeadline() {
    String source = "def main (n: i64) = loop n while n != 0 do n + 2";
    try (Program program = Engine.load(source, OPTIONS.timeout(Duration.ofMillis(50)))) {
      assertThrows(CancelledException.class, () -> program.call("main", 1L));
    }
  }
}
