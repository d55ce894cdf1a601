package dev.jera.jit.execute;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Threads with stacks for deep recursion, in a program or in the passes that generate its code on
 * first use. A caller's own stack may be small. An idle thread soon ends, which frees its stack.
 */
public final class DeepStack {
  static final long BYTES = 1 << 30;

  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Deep::new);

  private static final class Deep extends Thread {
    Deep(Runnable work) {
      super(null, work, "jera-deep", BYTES, false);
      setDaemon(true);
      setContextClassLoader(null);
    }
  }

  private DeepStack() {}

  /** Waits for the work, even if interrupted, and throws what it throws. */
  public static <T> T call(Supplier<T> work) {
    if (Thread.currentThread() instanceof Deep) {
      return work.get();
    }
    try {
      return CompletableFuture.supplyAsync(work, THREADS).join();
    } catch (CompletionException stopped) {
      throw Strand.unchecked(stopped.getCause() == null ? stopped : stopped.getCause());
    }
  }
}
