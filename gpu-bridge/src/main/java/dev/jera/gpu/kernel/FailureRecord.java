package dev.jera.gpu.kernel;

import dev.jera.runtime.Failure;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * The words of device memory in which kernels tell a call that a check has failed. All are zero
 * until one does.
 *
 * <p>The first is the <em>stamp</em> of the launch that failed: its number since the host last
 * looked, from 1, over the kernel's own number. A kernel that finds another's stamp ends at once.
 * The next has the fault's number, and the rest the halves of its values. Each of those is under
 * the thread's rank and is written by an atomic maximum, so that without any lock the earliest
 * thread wins them all.
 */
public final class FailureRecord {
  public static final int WORDS = 128;

  static final int STAMP = 0;
  static final int FAULT = 1;
  static final int VALUES = 2;
  static final int MOST_VALUES = (WORDS - VALUES) / 2;

  private FailureRecord() {}

  public static long stamp(int launch, int kernel) {
    return (long) launch << Integer.SIZE | kernel;
  }

  /** The number of the kernel that has failed, if any has. */
  public static OptionalInt kernel(long[] record) {
    return record[STAMP] == 0 ? OptionalInt.empty() : OptionalInt.of((int) record[STAMP]);
  }

  public static Failure.Check read(long[] record, DeviceKernel kernel) {
    Step.Fail check = kernel.faults().get((int) record[FAULT] - 1);
    var values = new long[Math.min(check.values().size(), MOST_VALUES)];
    Arrays.setAll(
        values,
        i ->
            record[VALUES + 2 * i] << Integer.SIZE
                | Integer.toUnsignedLong((int) record[VALUES + 2 * i + 1]));
    return new Failure.Check(check.fault(), values);
  }
}
