package dev.jera.benchmarks;

import dev.jera.Engine;
import dev.jera.Program;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** From source text to a program, to its first answer, and to its full speed, in a warm JVM. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class Loading extends Defaults {
  private static final String SOURCE =
      """
      def escape (x0: f32) (y0: f32) =
        (loop (x, y, steps) = (x0, y0, 0i32) while steps < 100 && x * x + y * y < 4 do
           (x * x - y * y + x0, 2 * x * y + y0, steps + 1)).2
      def main (n: i64) =
        let at i = 3 * f32.i64 i / f32.i64 n - 2
        in i32.sum (flatten (tabulate_2d n n (\\y x -> escape (at x) (at y))))
      """;

  /** The least time that a call has been seen to take. */
  @State(Scope.Benchmark)
  public static class Peak {
    long nanoseconds = Long.MAX_VALUE;

    @Setup
    public void find() {
      try (Program program = Engine.load(SOURCE)) {
        for (long start = System.nanoTime(); System.nanoTime() - start < 5_000_000_000L; ) {
          nanoseconds = Math.min(nanoseconds, time(program));
        }
      }
    }
  }

  @Benchmark
  public void load() {
    Engine.load(SOURCE).close();
  }

  @Benchmark
  public Integer firstAnswer() {
    try (Program program = Engine.load(SOURCE)) {
      return program.call("main", 4);
    }
  }

  /**
   * Until a call is within a quarter of the peak. Each load has a kernel that is new to the JVM.
   */
  @Benchmark
  @BenchmarkMode(Mode.SingleShotTime)
  public void fullSpeed(Peak peak) {
    String fresh = SOURCE.replace("< 4", "< " + new SplittableRandom().nextDouble(4, 4.01));
    try (Program program = Engine.load(fresh)) {
      while (time(program) > peak.nanoseconds * 5 / 4) {
        Thread.onSpinWait();
      }
    }
  }

  private static long time(Program program) {
    long start = System.nanoTime();
    program.call("main", 512);
    return System.nanoTime() - start;
  }
}
