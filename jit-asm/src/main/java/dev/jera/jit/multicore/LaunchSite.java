package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.execute.Strand;
import dev.jera.loops.Nests;
import dev.jera.runtime.Settings;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.Set;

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
  private static final double MOST_GROWTH = 16;

  private final Code.Kernel kernel;
  private final Specialisations versions;
  private final Device device;
  private final Settings settings;
  private final int parameters;
  private final int rank;
  private final boolean ordered;
  private final boolean chunked;
  private final long trivialWork;

  /** On one thread. Threads race to write it, and any of their values will do. */
  private float nanosPerWork;

  /** The box of the last launch's whole space, which the next mostly shares. */
  private volatile long[] lastWhole;

  LaunchSite(KernelSource source, Set<Slot> changing, Device device, Settings settings) {
    this.kernel = source.launch().kernel();
    this.versions = new Specialisations(source, changing, settings);
    this.device = device;
    this.settings = settings;
    this.parameters = source.parameters().size();
    this.chunked = isChunked(source.launch());
    // A guess at a loop's length can be wrong by any factor, so only the clock is trusted.
    boolean guessed = !chunked && Nests.hasUnforeseenLength(source.launch());
    this.trivialWork = guessed ? 0 : TRIVIAL_WORK;
    this.nanosPerWork = guessed ? 64 : 0.5f;
    this.rank = source.launch().ranges().size();
    this.lastWhole = new long[2 * rank];
    this.ordered = Usage.contains(source.launch().body(), Code.Synchronise.PAUSE::equals);
  }

  @Override
  public void run(Strand strand, long[] words) {
    long work = Math.max(1, words[parameters + rank]);
    boolean divisible = false;
    for (int range = 0; range < rank; range++) {
      long size = words[parameters + range];
      if (size <= 0) {
        return;
      }
      divisible |= size > 1;
      work = Blocks.times(work, size);
    }
    BoxCode code = versions.select(words, work);
    if (strand.isHelper()
        || ((work < trivialWork || !divisible) && settings.profiler().isEmpty())) {
      strand.run(code, words, whole(words));
    } else {
      runTimed(strand, code, words, work, divisible);
    }
  }

  private long[] whole(long[] words) {
    long[] last = lastWhole;
    int same = 0;
    while (same < rank && last[2 * same + 1] == words[parameters + same]) {
      same++;
    }
    if (same == rank) {
      return last;
    }
    long[] whole = BoxCode.whole(words, parameters, rank);
    lastWhole = whole;
    return whole;
  }

  private void runTimed(Strand strand, BoxCode code, long[] words, long work, boolean divisible) {
    double rate = Math.max(nanosPerWork, FASTEST_NANOS_PER_WORK);
    double expected = rate * (double) work;
    long start = System.nanoTime();
    double alone;
    if (expected < WORTH_SHARING_NANOS || !divisible) {
      strand.run(code, words, whole(words));
      alone = (double) (System.nanoTime() - start);
    } else {
      alone = share(strand, code, words, expected).orElse(expected);
    }
    // One launch that was held up, by a compiler or another process, should not count for much.
    double measured = Math.min(alone / (double) work, MOST_GROWTH * rate);
    nanosPerWork = (float) ((rate + measured) / 2);
    settings
        .profiler()
        .ifPresent(
            profiler -> profiler.ran(kernel.name(), kernel.span(), System.nanoTime() - start));
  }

  private OptionalDouble share(Strand strand, BoxCode code, long[] words, double expected) {
    long[] sizes = Arrays.copyOfRange(words, parameters, parameters + rank);
    int threads = Math.clamp((long) (2 * expected / WORTH_SHARING_NANOS), 1, settings.threads());
    long wanted = (long) (expected / BOX_NANOS);
    Boxes boxes =
        code.packsBoxes()
            ? Boxes.squarish(sizes, threads)
            : Boxes.cut(sizes, code::lanes, chunked, wanted, threads);
    int busy = (int) Math.min(threads, boxes.count());
    return new Job(strand, device, code, words, boxes, busy, ordered).run(Workers.SHARED);
  }

  /** Whether each point of a kernel with one range is a run of elements, which needs no others. */
  private static boolean isChunked(Code.Launch launch) {
    return launch.ranges().size() == 1
        && launch.body().stream()
            .anyMatch(
                code ->
                    code instanceof Code.For loop
                        && !loop.independent()
                        && loop.from().equals(launch.ranges().getFirst().start()));
  }
}
