package dev.jera;

import dev.jera.pipeline.Host;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Profiler;
import dev.jera.runtime.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to compile and run a program. Immutable: each method gives a changed copy. */
public final class Options {
  /** When CPU kernels use the Vector API. Results do not depend on it. */
  public enum Vectors {
    NEVER,
    /** Scalar kernels answer until HotSpot has compiled the vector ones. The default. */
    WHEN_WARM,
    /** From the first call, although that is very slow at first. For tests. */
    ALWAYS
  }

  private Backend backend = Backend.MULTICORE;
  private int threads = Host.cores();
  private Vectors vectors = Vectors.WHEN_WARM;
  private long memoryLimit = Host.memoryLimit();
  private String device = "";
  private @Nullable Duration timeout;
  private @Nullable Path importRoot;
  private boolean allowUnsafe;
  private boolean profile;
  private Map<String, Long> tuning = Map.of();

  private Options() {}

  public static Options defaults() {
    return new Options();
  }

  public Options backend(Backend backend) {
    return with(copy -> copy.backend = Objects.requireNonNull(backend));
  }

  /** The most threads that one CPU kernel runs on. By default, one for each core. */
  public Options threads(int threads) {
    requirePositive(threads > 0, "the number of threads");
    return with(copy -> copy.threads = threads);
  }

  public Options vectors(Vectors vectors) {
    return with(copy -> copy.vectors = Objects.requireNonNull(vectors));
  }

  /**
   * The most bytes that the program's arrays may take off the heap. By default, four fifths of what
   * the machine or container has beyond the largest Java heap.
   */
  public Options memoryLimit(long bytes) {
    requirePositive(bytes > 0, "the memory limit");
    return with(copy -> copy.memoryLimit = bytes);
  }

  /** Picks a GPU by part of its name, or by its number. */
  public Options device(String device) {
    return with(copy -> copy.device = Objects.requireNonNull(device));
  }

  /** Stops any call that runs for longer, with a {@link CancelledException}. */
  public Options timeout(Duration timeout) {
    requirePositive(timeout.isPositive(), "the timeout");
    return with(copy -> copy.timeout = timeout);
  }

  /** Lets source that is given as a string import the files under a directory. */
  public Options importRoot(Path directory) {
    return with(copy -> copy.importRoot = Objects.requireNonNull(directory));
  }

  /** Lets {@code #[unsafe]} drop bounds checks. A wrong program can then crash the JVM. */
  public Options allowUnsafe(boolean allowed) {
    return with(copy -> copy.allowUnsafe = allowed);
  }

  /** Times each kernel, for {@link Program#profile} and for Flight Recorder. */
  public Options profile(boolean enabled) {
    return with(copy -> copy.profile = enabled);
  }

  /** Replaces each {@code i64} that the program marks with {@code #[param(name)]}. */
  public Options tune(String name, long value) {
    var more = new TreeMap<>(tuning);
    more.put(name, value);
    return with(copy -> copy.tuning = more);
  }

  Optional<Duration> callTimeout() {
    return Optional.ofNullable(timeout);
  }

  Optional<Path> imports() {
    return Optional.ofNullable(importRoot);
  }

  Request request(Profiler profiler) {
    var settings =
        new Settings(
            threads,
            Settings.Vectors.valueOf(vectors.name()),
            memoryLimit,
            device,
            profile ? Optional.of(profiler) : Optional.empty());
    return new Request(backend.label(), settings, allowUnsafe, false).tuned(tuning);
  }

  private static void requirePositive(boolean isPositive, String what) {
    if (!isPositive) {
      throw new IllegalArgumentException(what + " must be positive");
    }
  }

  private Options with(Consumer<Options> change) {
    var copy = new Options();
    copy.backend = backend;
    copy.threads = threads;
    copy.vectors = vectors;
    copy.memoryLimit = memoryLimit;
    copy.device = device;
    copy.timeout = timeout;
    copy.importRoot = importRoot;
    copy.allowUnsafe = allowUnsafe;
    copy.profile = profile;
    copy.tuning = tuning;
    change.accept(copy);
    return copy;
  }
}
