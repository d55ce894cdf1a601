package dev.jera.benchmarks;

import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Program;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Each kind of kernel at each size, beside a loop, a parallel stream and the Vector API. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class Operations extends Defaults {
  private static final String SOURCE =
      """
      entry mapped (xs: []i32) = map (\\x -> x * 3 + 1) xs
      entry reduced (xs: []i32) = reduce (+) 0 xs
      entry scanned (xs: []i32) = scan (+) 0 xs
      entry counted (xs: []i32) = hist (+) 0i32 256 (map (\\x -> i64.i32 (x & 255)) xs) (map (const 1) xs)
      """;

  /** The entry points. Results that are arrays are freed, not copied out. */
  public interface Kernels {
    void mapped(NdArray xs);

    int reduced(NdArray xs);

    void scanned(NdArray xs);

    void counted(NdArray xs);
  }

  @Param({"map", "reduce", "scan", "histogram"})
  public String operation;

  @Param({"100", "1000", "10000", "100000", "1000000", "10000000", "100000000"})
  public int size;

  @Param({"JERA", "LOOP", "STREAM", "VECTOR"})
  public String contestant;

  private Runnable work;

  /** Keeps results alive. */
  public int checksum;

  @Setup
  public void prepare() {
    int[] xs = new SplittableRandom(1).ints(size).toArray();
    work = contestant.equals("JERA") ? jera(xs) : rival(Rivals.valueOf(contestant), xs);
  }

  @Benchmark
  public void run() {
    work.run();
  }

  private Runnable jera(int[] xs) {
    Program program = Engine.load(SOURCE);
    Kernels kernels = program.bind(Kernels.class);
    NdArray input = program.upload(xs, ElementType.I32);
    return switch (operation) {
      case "map" -> () -> kernels.mapped(input);
      case "reduce" -> () -> checksum = kernels.reduced(input);
      case "scan" -> () -> kernels.scanned(input);
      default -> () -> kernels.counted(input);
    };
  }

  private Runnable rival(Rivals rival, int[] xs) {
    var out = new int[size];
    return switch (operation) {
      case "map" -> () -> rival.map(xs, out);
      case "reduce" -> () -> checksum = rival.reduce(xs);
      case "scan" -> () -> rival.scan(xs, out);
      default -> () -> checksum = rival.histogram(xs)[0];
    };
  }
}
