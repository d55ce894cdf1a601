package dev.jera.gpu.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.gpu.Programs;
import dev.jera.gpu.device.Candidate;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fails each of a call's allocations on the device in turn. */
public class FullDeviceTest {
  private static final Rationed DRIVER = new Rationed();

  private static final String SOURCE =
      """
      def table = map (\\i -> i * i) (iota 100)
      def main (n: i64) =
        let xs = loop xs = tabulate n (\\i -> table[i % 100]) for _ < 2 do scan (+) 0 (rotate 1 xs)
        let bins = hist (+) 0 200 (map (% 200) xs) xs
        let rows = tabulate 300 (\\i -> i64.sum (opaque (map (^ i) bins)))
        in (filter (> 0) (rows ++ xs), scan i64.max 0 bins)
      """;

  /** The simulator, with memory that runs out on cue. */
  public static final class Stingy extends Simulator {
    @Override
    public String name() {
      return "stingy";
    }

    @Override
    protected List<Candidate> candidates() {
      return List.of(new Candidate("small GPU", true, true, 1 << 30, TARGET, () -> DRIVER));
    }
  }

  private static final class Rationed extends SimulatedDriver {
    long allowed;
    int held;

    @Override
    public long allocate(long bytes) {
      if (--allowed < 0) {
        return 0;
      }
      held++;
      return super.allocate(bytes);
    }

    @Override
    public void free(long block) {
      held--;
      super.free(block);
    }
  }

  @Test
  void nothingLeaksAndTheNextCallWorks() {
    List<String> expected;
    try (Compiled oracle = compile(Request.INTERPRETER)) {
      expected = call(oracle);
    }
    int failures = 0;
    for (boolean failed = true; failed; ) {
      try (Compiled program = compile("stingy")) {
        DRIVER.allowed = failures;
        try {
          assertEquals(expected, call(program));
          failed = false;
        } catch (Failure.Exhausted _) {
          failures++;
        }
        DRIVER.allowed = Long.MAX_VALUE;
        assertEquals(expected, call(program));
      }
      // The device keeps a failure record for later calls.
      assertEquals(1, DRIVER.held, "after failure " + failures);
    }
    assertTrue(failures > 6, failures + " allocations");
  }

  private static Compiled compile(String backend) {
    return Programs.compile(SOURCE, backend, Settings.Vectors.NEVER);
  }

  private static List<String> call(Compiled program) {
    return Programs.show(Programs.call(program, "main", Programs.number(700)));
  }
}
