package dev.jera.runtime;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Interrupts the thread that set it once a time has passed, unless it is closed first. */
public final class Alarm implements AutoCloseable {
  private static final ScheduledThreadPoolExecutor CLOCK =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("jera-alarm").daemon().factory());

  static {
    CLOCK.setRemoveOnCancelPolicy(true);
    CLOCK.setKeepAliveTime(10, TimeUnit.SECONDS);
    CLOCK.allowCoreThreadTimeOut(true);
  }

  private final Thread sleeper = Thread.currentThread();
  private final Future<?> task;
  private boolean closed;
  private boolean rang;

  public Alarm(Duration delay) {
    task = CLOCK.schedule(this::ring, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  /** An alarm that rings only when it is told to. */
  public Alarm() {
    task = new CompletableFuture<Void>();
  }

  public synchronized void ring() {
    if (!closed && !sleeper.isInterrupted()) {
      rang = true;
      sleeper.interrupt();
    }
  }

  public synchronized boolean rang() {
    return rang;
  }

  /** Takes back the interruption, if it was this alarm's. */
  @Override
  public synchronized void close() {
    closed = true;
    task.cancel(false);
    if (rang) {
      Thread.interrupted();
    }
  }
}
