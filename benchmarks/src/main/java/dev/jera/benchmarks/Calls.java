package dev.jera.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Program;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** What a call costs beyond its work. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Calls extends Defaults {
  /** The entry points that are timed. */
  public interface Bound {
    int add(int a, int b);

    float sum(NdArray xs);

    float sum(MemorySegment xs);

    float sum(float[] xs);

    NdArray twice(NdArray xs);
  }

  private final Program program =
      Engine.load(
          """
          entry add (a: i32) (b: i32) = a + b
          entry sum (xs: []f32) = f32.sum xs
          entry twice (xs: []f32) = map (* 2) xs
          """);
  private final Bound bound = program.bind(Bound.class);
  private final float[] hundred = new float[100];
  private final NdArray thousand = program.upload(new float[1000], ElementType.F32);
  private final MemorySegment segment = Arena.ofAuto().allocate(JAVA_FLOAT, 1000);
  private int number;

  @Benchmark
  public int boundScalars() {
    return bound.add(number++, 1000);
  }

  @Benchmark
  public Integer untypedScalars() {
    return program.call("add", number++, 1000);
  }

  @Benchmark
  public float sumOfThousandOffHeap() {
    return bound.sum(thousand);
  }

  @Benchmark
  public float sumOfThousandInSegment() {
    return bound.sum(segment);
  }

  @Benchmark
  public long mapOfThousandOffHeap() {
    try (NdArray result = bound.twice(thousand)) {
      return result.byteSize();
    }
  }

  @Benchmark
  public float sumOfHundredOnHeap() {
    return bound.sum(hundred);
  }

  @Benchmark
  public float sumOfHundredInJava() {
    float sum = 0;
    for (float x : hundred) {
      sum += x;
    }
    return sum;
  }
}
