package dev.jera.cli.testing;

import dev.jera.util.Lists;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Times a piece of work. It first warms up, until HotSpot has stopped compiling and the runs have
 * stopped getting faster. Then it measures until the mean is known to within 1%.
 *
 * @param runs the fewest measured runs
 * @param patience the longest that measuring goes on for the sake of precision; zero for exactly
 *     {@code runs}
 * @param progress is told what is going on, a few times a second
 */
public record Stopwatch(int runs, Duration patience, Consumer<String> progress) {
  private static final Duration WINDOW = Duration.ofMillis(250);
  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(20);
  private static final int STEADY_WINDOWS = 4;
  private static final int MOST_RUNS = 100_000;

  /** The times of some runs. */
  public record Times(List<Long> nanoseconds) {
    public double mean() {
      return nanoseconds.stream().mapToLong(Long::longValue).average().orElseThrow();
    }

    /** Half the width of the mean's 95% confidence interval. */
    public double margin() {
      double mean = mean();
      double squares =
          nanoseconds.stream().mapToDouble(time -> (time - mean) * (time - mean)).sum();
      return 1.96 * Math.sqrt(squares / Math.max(1, nanoseconds.size() - 1) / nanoseconds.size());
    }
  }

  /** Times work that reports its own nanoseconds. */
  public Times measure(LongSupplier work) {
    warmUp(work);
    long start = System.nanoTime();
    var times = new Times(new ArrayList<>(Lists.tabulate(runs, _ -> work.getAsLong())));
    while (isWithin(patience, start)
        && times.nanoseconds.size() < MOST_RUNS
        && (isWithin(WINDOW.multipliedBy(2), start) || times.margin() > 0.01 * times.mean())) {
      times.nanoseconds.addAll(window(work));
      progress.accept(
          String.format(
              Locale.ROOT, "%d runs, %.0f us", times.nanoseconds.size(), times.mean() / 1e3));
    }
    return times;
  }

  private void warmUp(LongSupplier work) {
    CompilationMXBean hotSpot = ManagementFactory.getCompilationMXBean();
    long start = System.nanoTime();
    long best = Long.MAX_VALUE;
    for (int steady = 0; steady < STEADY_WINDOWS && isWithin(LONGEST_WARM_UP, start); ) {
      long compiling = hotSpot.getTotalCompilationTime();
      List<Long> sorted = window(work).stream().sorted().toList();
      long median = sorted.get(sorted.size() / 2);
      boolean isCompiling = hotSpot.getTotalCompilationTime() - compiling > WINDOW.toMillis() / 10;
      steady = isCompiling || median < best - best / 20 ? 0 : steady + 1;
      best = Math.min(best, median);
      progress.accept("warming up, " + median / 1000 + " us");
    }
  }

  private static List<Long> window(LongSupplier work) {
    long start = System.nanoTime();
    var times = new ArrayList<Long>();
    do {
      times.add(work.getAsLong());
    } while (isWithin(WINDOW, start) && times.size() < MOST_RUNS);
    return times;
  }

  private static boolean isWithin(Duration limit, long start) {
    return System.nanoTime() - start < limit.toNanos();
  }
}
