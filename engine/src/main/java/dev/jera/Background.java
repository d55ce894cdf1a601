package dev.jera;

import dev.jera.pipeline.Host;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs asynchronous calls on a few daemon threads, which end when there is nothing to do. */
final class Background {
  private static final int THREADS = Math.max(Host.cores(), 4);

  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("jera-call-", 0).daemon().factory());

  static {
    POOL.allowCoreThreadTimeOut(true);
  }

  private Background() {}

  /** Starts a call, and interrupts it if its future is completed by anyone else. */
  static <T> CompletableFuture<T> run(Supplier<T> call) {
    var result = new CompletableFuture<T>();
    var task =
        new FutureTask<T>(call::get) {
          @Override
          protected void done() {
            if (state() == State.SUCCESS) {
              result.complete(resultNow());
            } else if (state() == State.FAILED) {
              result.completeExceptionally(exceptionNow());
            }
          }
        };
    var _ = result.whenComplete((_, _) -> task.cancel(true));
    POOL.execute(task);
    return result;
  }
}
