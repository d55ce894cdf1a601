package dev.jera.jit.multicore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.core.EntryPoint;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import dev.jera.runtime.Value;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each allocation of a call in turn, on the host and in kernels. */
public class AllocationFailureTest {
  private static final HostMemory MEMORY = new Failing();
  private static final AtomicLong UNTIL_FAILURE = new AtomicLong();

  private static final String SOURCE =
      """
      def table = map (\\i -> i * i) (iota 100)
      def ragged (i: i64) = i64.sum (opaque (filter (< i) (iota (i % 50))))
      def main (n: i64) =
        let xs = loop xs = tabulate n (\\i -> table[i % 100]) for _ < 3 do scan (+) 0 (rotate 1 xs)
        let bins = hist (+) 0 16 (map (% 16) xs) xs
        let rows = tabulate 12 (\\i -> ragged (bins[i] % 1000) + i64.sum (map (^ i) xs))
        in i64.sum (filter (> 0) (rows ++ xs))
      """;

  /** The multicore back end, with memory that fails on cue. */
  public static final class Stingy implements Provider {
    @Override
    public String name() {
      return "stingy";
    }

    @Override
    public Machine open(Settings settings) {
      return MulticoreProvider.machine(settings, () -> MEMORY);
    }
  }

  private static final class Failing extends HostMemory {
    Failing() {
      super(1 << 30);
    }

    @Override
    public Session open() {
      return new HostSession(this) {
        @Override
        public long take(long bytes) {
          if (UNTIL_FAILURE.decrementAndGet() == 0) {
            throw new Failure.Exhausted("on cue");
          }
          return super.take(bytes);
        }
      };
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NEVER", "ALWAYS"})
  void nothingLeaksAndTheNextCallWorks(Settings.Vectors vectors) {
    var settings = new Settings(4, vectors, 1 << 30, "");
    List<Value> expected;
    try (Compiled oracle = compile(Request.INTERPRETER, settings)) {
      expected = call(oracle);
    }
    int failures = 0;
    try (Compiled program = compile("stingy", settings)) {
      for (boolean failed = true; failed; ) {
        UNTIL_FAILURE.set(failures + 1);
        try {
          assertEquals(expected, call(program));
          failed = false;
        } catch (Failure.Exhausted _) {
          failures++;
        }
        // The constant's table is all that a program may keep.
        assertTrue(MEMORY.usedBytes() < 1000, "after failure " + failures);
      }
    }
    assertTrue(failures > 20, failures + " allocations");
    assertEquals(0, MEMORY.usedBytes());
  }

  private static Compiled compile(String backend, Settings settings) {
    return Pipeline.compile(
        Loader.ofText(SOURCE, Optional.empty()), new Request(backend, settings, false, true));
  }

  private static List<Value> call(Compiled program) {
    EntryPoint main = program.entryPoint("main").orElseThrow();
    Value size = new Value.Scalar(new Constant(Primitive.I64, 20_000));
    return program.executable().call(main, List.of(size));
  }
}
