package dev.jera.pipeline;

import dev.jera.diagnostic.Span;
import dev.jera.runtime.Profiler;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Adds up the time in each kernel, and tells Flight Recorder of each launch. */
public final class Profile implements Profiler {
  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  /** The launches of one kernel. */
  public record Kernel(String name, Span span, long launches, Duration total) {}

  /** By name and place, so that a kernel keeps its row when its program is reloaded. */
  private final Map<String, Kernel> kernels = new ConcurrentHashMap<>();

  private volatile boolean paused;

  public void pause(boolean pauses) {
    paused = pauses;
  }

  @Override
  public void ran(String kernel, Span span, long nanoseconds) {
    if (paused) {
      return;
    }
    kernels.merge(
        kernel + " " + span,
        new Kernel(kernel, span, 1, Duration.ofNanos(nanoseconds)),
        (old, one) -> new Kernel(kernel, span, old.launches + 1, old.total.plus(one.total)));
    if (HAS_RECORDER) {
      KernelEvent.record(kernel, span, nanoseconds);
    }
  }

  /** Longest first. */
  public List<Kernel> kernels() {
    return kernels.values().stream()
        .sorted(Comparator.comparing(Kernel::total).reversed().thenComparing(Kernel::name))
        .toList();
  }

  public void clear() {
    kernels.clear();
  }
}
