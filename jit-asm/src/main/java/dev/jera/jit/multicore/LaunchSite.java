package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.imp.Usage;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Settings;
import java.util.Arrays;

/**
 * Launches one kernel: on the caller if it is small, and otherwise in boxes on all threads. The
 * program's estimate of the work is scaled by how long the last launch took.
 */
final class LaunchSite implements Routine {
  /** Below this much work even reading the clock would show. */
  private static final long TRIVIAL_WORK = 4000;

  /** Sharing a launch costs a few microseconds, and more if the workers are asleep. */
  private static final double WORTH_SHARING_NANOS = 12_000;

  /** Keeps launches that did less than their estimate from making a large one look small. */
  private static final double FASTEST_NANOS_PER_WORK = 0.01;

  private static final double BOX_NANOS = 40_000;
  private static final int FEWEST_BOXES_PER_THREAD = 2;
  private static final int MOST_BOXES_PER_THREAD = 256;

  private final Code.Kernel kernel;
  private final Specialisations versions;
  private final Device device;
  private final Settings settings;
  private final int parameters;
  private final int rank;
  private final boolean ordered;

  /** On one thread. Threads race to write it, and any of their values will do. */
  private float nanosPerWork = 0.5f;

  LaunchSite(KernelSource source, Device device, Settings settings) {
    this.kernel = source.launch().kernel();
    this.versions = new Specialisations(source, settings);
    this.device = device;
    this.settings = settings;
    this.parameters = source.parameters().size();
    this.rank = source.launch().ranges().size();
    this.ordered = Usage.contains(source.launch().body(), Code.Synchronise.PAUSE::equals);
  }

  @Override
  public void run(Strand strand, long[] words) {
    long work = Math.max(1, words[parameters + rank]);
    long[] whole = new long[2 * rank];
    boolean divisible = false;
    for (int range = 0; range < rank; range++) {
      long size = words[parameters + range];
      if (size <= 0) {
        return;
      }
      whole[2 * range + 1] = size;
      divisible |= size > 1;
      work = Blocks.times(work, size);
    }
    long[] arguments = Arrays.copyOf(words, parameters);
    BoxCode code = versions.select(arguments, work);
    if (strand.isHelper()
        || ((work < TRIVIAL_WORK || !divisible) && settings.profiler().isEmpty())) {
      strand.run(code, arguments, whole);
      return;
    }
    double expected = Math.max(nanosPerWork, FASTEST_NANOS_PER_WORK) * (double) work;
    long start = System.nanoTime();
    int threads = 1;
    if (expected < WORTH_SHARING_NANOS || !divisible) {
      strand.run(code, arguments, whole);
    } else {
      long[] sizes = Arrays.copyOfRange(words, parameters, parameters + rank);
      Boxes boxes = cut(sizes, code, expected);
      threads = (int) Math.min(settings.threads(), boxes.count());
      new Job(strand, device, code, arguments, boxes, threads, ordered).run(Workers.SHARED);
    }
    long nanos = System.nanoTime() - start;
    learn(nanos, threads, work);
    settings.profiler().ifPresent(profiler -> profiler.ran(kernel.name(), kernel.span(), nanos));
  }

  private Boxes cut(long[] sizes, BoxCode code, double expected) {
    long threads = settings.threads();
    long needed = threads == 1 ? 1 : threads * FEWEST_BOXES_PER_THREAD;
    long wanted =
        Math.clamp((long) (expected / BOX_NANOS), needed, threads * MOST_BOXES_PER_THREAD);
    return Boxes.cut(sizes, code, wanted, needed);
  }

  /** The cost of sharing is taken off, or a kernel that was shared once would stay so. */
  private void learn(long nanos, int threads, long work) {
    double alone = Math.max((double) nanos, threads * (nanos - WORTH_SHARING_NANOS / 4));
    nanosPerWork = (float) (0.5 * nanosPerWork + 0.5 * alone / (double) work);
  }
}
