package dev.jera.jit.multicore;

import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Cutoff;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Strand;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * One launch that several threads share.
 *
 * <p>Each thread has a share of consecutive boxes, so that kernels in a loop find their data in the
 * same core's cache, and helps with the others' when its own is done. After a failure the earlier
 * boxes still run, and the earliest failure is reported, as it would be on one thread.
 */
final class Job {
  /** Longs between two counters, which keeps them on separate cache lines. */
  private static final int APART = 16;

  private final Strand launcher;
  private final Device device;
  private final BoxCode code;
  private final long[] arguments;
  private final Boxes boxes;
  private final long count;
  private final int threads;
  private final int shares;
  private final Thread owner = Thread.currentThread();

  /** How many boxes of each share are taken. */
  private final AtomicLongArray taken;

  private final Cutoff cutoff = new Cutoff();
  private final AtomicInteger joined = new AtomicInteger(1);
  private final AtomicInteger helping = new AtomicInteger();
  private volatile boolean ownerIsParked;

  /** If the job is ordered, its boxes begin strictly by number. */
  Job(
      Strand launcher,
      Device device,
      BoxCode code,
      long[] arguments,
      Boxes boxes,
      int threads,
      boolean ordered) {
    this.launcher = launcher;
    this.device = device;
    this.code = code;
    this.arguments = arguments;
    this.boxes = boxes;
    this.count = boxes.count();
    this.threads = threads;
    this.shares = ordered ? 1 : threads;
    this.taken = new AtomicLongArray(APART * shares);
  }

  int helpersWanted() {
    return threads - joined.get();
  }

  /**
   * Runs boxes on the launching thread, and returns when all are done.
   *
   * @return the nanoseconds that this thread would have needed for all, if it ran any
   */
  OptionalDouble run(Workers workers) {
    workers.offer(this);
    long start = System.nanoTime();
    long own;
    double nanos;
    try {
      own = work(0, 0);
      nanos = (double) (System.nanoTime() - start);
    } finally {
      joined.set(threads);
      workers.withdraw(this);
      awaitHelpers();
    }
    cutoff.rethrow();
    return own == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(nanos * (double) count / (double) own);
  }

  /** Runs boxes on a worker, unless there are enough already. */
  void help(int preferredShare) {
    helping.incrementAndGet();
    try {
      int number = joined.getAndIncrement();
      if (number < threads) {
        work(number, preferredShare);
      }
    } finally {
      if (helping.decrementAndGet() == 0 && ownerIsParked) {
        LockSupport.unpark(owner);
      }
    }
  }

  /** Gives the number of boxes that it ran. */
  private long work(int number, int firstShare) {
    long ran = 0;
    long length = Math.ceilDiv(count, shares);
    long[] ends = new long[2 * boxes.rank()];
    Strand strand = launcher.helper(device.open(), number, cutoff);
    try {
      for (int turn = 0; turn < shares; turn++) {
        int share = (firstShare + turn) % shares;
        long end = Math.min(count, (share + 1) * length);
        // Looking first leaves the counter of a finished share in every core's cache.
        while (share * length + taken.get(APART * share) < end) {
          long next = share * length + taken.getAndIncrement(APART * share);
          if (next >= end || cutoff.excludes(next)) {
            break;
          }
          runBox(strand, next, ends);
          ran++;
        }
      }
    } finally {
      strand.close();
    }
    return ran;
  }

  private void runBox(Strand strand, long number, long[] ends) {
    try {
      strand.beginBox(number);
      boxes.locate(number, ends);
      strand.run(code, arguments, ends);
    } catch (RuntimeException | Error thrown) {
      cutoff.fail(number, thrown);
    }
  }

  private void awaitHelpers() {
    Spinner spinner = new Spinner();
    while (helping.get() > 0) {
      if (!spinner.spin()) {
        ownerIsParked = true;
        if (helping.get() > 0) {
          LockSupport.park(this);
        }
      }
    }
  }
}
