package dev.jera.cli.data;

import dev.jera.runtime.Elements;
import dev.jera.scalar.Primitive;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.SplittableRandom;

/** Arbitrary values: any integer, and floats from 0 up to 1. */
public final class RandomData {
  private RandomData() {}

  /** A value that depends on its type and shape alone. */
  static Data of(Primitive element, List<Long> shape, Arena arena) {
    return of(
        element, shape, new SplittableRandom(Elements.describe(element, shape).hashCode()), arena);
  }

  public static Data of(Primitive element, List<Long> shape, SplittableRandom random, Arena arena) {
    Data data = Data.allocate(element, shape, arena);

    for (long index = 0, count = data.count(); index < count; index++) {
      long bits =
          switch (element) {
            case BOOL -> random.nextInt() & 1;
            case F16 -> Float.floatToFloat16(random.nextInt(2048) / 2048f);
            case F32 -> Float.floatToRawIntBits(random.nextFloat());
            case F64 -> Double.doubleToRawLongBits(random.nextDouble());
            case I8, I16, I32, I64, U8, U16, U32, U64 -> random.nextLong();
          };
      Elements.set(data.bytes(), element, index, bits);
    }
    return data;
  }
}
