package dev.jera.benchmarks;

import dev.jera.Backend;
import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Options;
import dev.jera.Program;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** What a call on a GPU costs beyond its work, and what moving 64 MB of Java floats costs. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class Devices extends Defaults {
  /** The entry point that is timed. */
  public interface Bound {
    NdArray twice(NdArray xs);
  }

  private final Program program =
      Engine.load(
          "entry twice (xs: []f32) = map (* 2) xs",
          Options.defaults().backend(Backend.valueOf(System.getProperty("backend", "CUDA"))));
  private final Bound bound = program.bind(Bound.class);
  private final float[] floats = new float[16_000_000];
  private final NdArray small = program.upload(new float[1000], ElementType.F32);
  private final NdArray large = program.upload(floats, ElementType.F32);

  @Benchmark
  public long mapOfThousandOnDevice() {
    try (NdArray result = bound.twice(small)) {
      return result.byteSize();
    }
  }

  @Benchmark
  public long upload() {
    try (NdArray array = program.upload(floats, ElementType.F32)) {
      return array.byteSize();
    }
  }

  @Benchmark
  public float[] download() {
    return large.toArray(float[].class);
  }
}
