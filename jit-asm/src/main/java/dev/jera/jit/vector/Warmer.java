package dev.jera.jit.vector;

import dev.jera.jit.vector.emit.VectorMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Gets vector kernels built and compiled in the background, those that cost most first. */
final class Warmer {
  /** HotSpot has about one C2 thread for this many processors. */
  private static final int PROCESSORS_PER_THREAD = 4;

  /** Enough methods to keep C2 busy. Poking more would take a core from the kernel. */
  private static final int AT_ONCE = Math.max(3, Runtime.getRuntime().availableProcessors() / 2);

  private static final Duration BETWEEN_POKES = Duration.ofMillis(2);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** Weak, so that a program that has been closed need not wait for its turn to be unloaded. */
  private static final Set<TieredKernel> WAITING = Collections.newSetFromMap(new WeakHashMap<>());

  private static final Executor THREADS = threads();

  /** Whether C2 has been seen to work, and whether it is switched off or was awaited in vain. */
  private static volatile boolean succeeded;

  private static volatile boolean failed =
      System.getProperty("java.vm.info", "").matches(".*(interpreted|emulated-client).*");

  private Warmer() {}

  static boolean mayCompile() {
    return succeeded || !failed;
  }

  static void submit(TieredKernel kernel) {
    if (mayCompile()) {
      synchronized (WAITING) {
        WAITING.add(kernel);
      }
      THREADS.execute(() -> hottest().ifPresent(TieredKernel::warm));
    }
  }

  /** Waits until C2 has compiled all the methods, or says that it will not. */
  static boolean compile(List<VectorMethod> methods) {
    if (!methods.stream().allMatch(VectorMethod::fits)) {
      return false;
    }
    List<VectorMethod> cold = new ArrayList<>(methods);
    long lastProgress = System.nanoTime();
    while (!cold.isEmpty()
        && mayCompile()
        && System.nanoTime() - lastProgress < PATIENCE.toNanos()) {
      List<VectorMethod> next = cold.subList(0, Math.min(cold.size(), AT_ONCE));
      next.forEach(VectorMethod::poke);
      LockSupport.parkNanos(BETWEEN_POKES.toNanos());
      if (next.removeIf(VectorMethod::isCompiled)) {
        succeeded = true;
        lastProgress = System.nanoTime();
      }
    }
    if (!cold.isEmpty()) {
      failed = true;
    }
    return cold.isEmpty();
  }

  private static Optional<TieredKernel> hottest() {
    synchronized (WAITING) {
      Optional<TieredKernel> kernel =
          WAITING.stream().max(Comparator.comparingLong(TieredKernel::heat));
      kernel.ifPresent(WAITING::remove);
      return kernel;
    }
  }

  private static Executor threads() {
    int count = Math.max(1, Runtime.getRuntime().availableProcessors() / PROCESSORS_PER_THREAD);
    var pool =
        new ThreadPoolExecutor(
            count,
            count,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("jera-warmer").daemon().factory());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
