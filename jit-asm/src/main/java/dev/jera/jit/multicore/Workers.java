package dev.jera.jit.multicore;

import dev.jera.util.Lists;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads that help with every program's kernels. They start when first wanted. A launch
 * never depends on them: its own thread can run all of its boxes.
 */
final class Workers {
  static final Workers SHARED = new Workers();

  private final AtomicReference<List<Job>> jobs = new AtomicReference<>(List.of());
  private volatile List<Worker> workers = List.of();

  /** Whether the current thread is one. */
  static boolean isWorker() {
    return Thread.currentThread() instanceof Worker;
  }

  void offer(Job job) {
    int wanted = job.helpersWanted();
    if (workers.size() < wanted) {
      hire(wanted);
    }
    jobs.updateAndGet(open -> Lists.concat(open, List.of(job)));
    List<Worker> all = workers;
    for (int i = 0; i < all.size() && wanted > 0; i++) {
      if (all.get(i).rouse()) {
        wanted--;
      }
    }
  }

  void withdraw(Job job) {
    jobs.updateAndGet(open -> Lists.filter(open, other -> !other.equals(job)));
  }

  private synchronized void hire(int count) {
    while (workers.size() < count) {
      var worker = new Worker(workers.size() + 1);
      worker.start();
      workers = Lists.concat(workers, List.of(worker));
    }
  }

  private @Nullable Job needy() {
    for (Job job : Objects.requireNonNull(jobs.get())) {
      if (job.helpersWanted() > 0) {
        return job;
      }
    }
    return null;
  }

  private final class Worker extends Thread {
    private final int number;

    private final AtomicBoolean parked = new AtomicBoolean();
    private volatile boolean busy;

    Worker(int number) {
      super(null, null, "jera-worker-" + number, 0, false);
      this.number = number;
      setDaemon(true);
      setContextClassLoader(null);
    }

    /** Wakes the worker if it sleeps, and says whether it is free to help. */
    boolean rouse() {
      if (parked.get() && parked.getAndSet(false)) {
        LockSupport.unpark(this);
        return true;
      }
      return !busy;
    }

    @Override
    public void run() {
      while (true) {
        var spinner = new Spinner();
        while (!helpOnce()) {
          if (!spinner.spin()) {
            rest();
            break;
          }
        }
      }
    }

    /** A method of its own, so that no frame of an idle worker keeps a program alive. */
    private boolean helpOnce() {
      Job job = needy();
      if (job == null) {
        return false;
      }
      busy = true;
      job.help(number);
      busy = false;
      return true;
    }

    private void rest() {
      parked.set(true);
      if (needy() == null) {
        while (parked.get()) {
          // An interrupt would otherwise end every park at once.
          var _ = Thread.interrupted();
          LockSupport.park(this);
        }
      }
      parked.set(false);
    }
  }
}
