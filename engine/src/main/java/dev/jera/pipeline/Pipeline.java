package dev.jera.pipeline;

import dev.jera.check.Checker;
import dev.jera.check.Importer;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Source;
import dev.jera.imp.ImperativeProgram;
import dev.jera.interpret.Interpreter;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Provider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Compiles programs. Passes recurse over the program, so they run on threads with deep stacks. */
public final class Pipeline {
  private static final long STACK_BYTES = 512L << 20;

  private static final ExecutorService THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          2,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform()
              .name("jera-compiler")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .stackSize(STACK_BYTES)
              .factory());

  private final Loader loader;
  private final Request request;
  private final Runner runner;
  private final List<Diagnostic> warnings = new ArrayList<>();

  private Pipeline(Loader loader, Request request, Predicate<Snapshot> observer) {
    this.loader = loader;
    this.request = request;
    this.runner = new Runner(request.verify(), observer);
  }

  /** Starts checking the prelude in the background, for a caller that has other things to do. */
  public static void prepare() {
    THREADS.execute(() -> Checker.check(new Source("", ""), Importer.NONE, _ -> {}));
  }

  /** Finds a program's errors, and gives its warnings. It needs no back end. */
  public static List<Diagnostic> check(Loader loader, Request request) {
    var pipeline = new Pipeline(loader, request, _ -> true);
    onDeepStack(pipeline::front, _ -> {});
    return pipeline.warnings;
  }

  public static Compiled compile(Loader loader, Request request) {
    return onDeepStack(new Pipeline(loader, request, _ -> true)::compile, Compiled::close);
  }

  /** Shows each stage to an observer, until it answers {@code false}. */
  public static void inspect(Loader loader, Request request, Predicate<Snapshot> observer) {
    try {
      onDeepStack(new Pipeline(loader, request, observer)::inspect, _ -> {});
    } catch (Runner.Stopped _) {
      // The observer asked for this.
    }
  }

  private Runner.Core front() {
    try {
      return Passes.front(runner, loader.root(), loader, request, warnings::add);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(Loader.describe(unreadable), unreadable);
    }
  }

  private Compiled compile() {
    if (request.isInterpreted()) {
      Runner.Core front = front();
      return new Compiled(
          front.program().entryPoints(), new Interpreter(Passes.interpreted(front)), warnings);
    }
    Runner.Core front = request.isMulticore() ? front() : frontWhileDriverStarts();
    Provider.Machine machine = Host.open(request);
    ImperativeProgram program = Passes.compiled(front, machine.target());
    Executable executable = Runner.blame("in", request.backend(), () -> machine.compile(program));
    return new Compiled(front.program().entryPoints(), executable, warnings);
  }

  /**
   * A GPU's driver takes as long to start as a cold front end. Its errors recur when it is opened.
   */
  private Runner.Core frontWhileDriverStarts() {
    CompletableFuture<?> started =
        CompletableFuture.supplyAsync(() -> Host.open(request), THREADS).exceptionally(_ -> null);
    try {
      return front();
    } finally {
      started.join();
    }
  }

  private Runner.Core inspect() {
    Runner.Core front = front();
    if (request.isInterpreted()) {
      Passes.interpreted(front);
    } else {
      Provider.Machine machine = Host.open(request);
      machine
          .stages(Passes.compiled(front, machine.target()))
          .forEach((name, text) -> runner.show(new Snapshot(name, Optional.empty(), text)));
    }
    return front;
  }

  /** Waits for work on another thread, and discards its result if the wait is interrupted. */
  private static <T> T onDeepStack(Supplier<T> work, Consumer<T> discard) {
    var result = new CompletableFuture<T>();
    Future<?> task =
        THREADS.submit(
            () -> {
              try {
                T value = work.get();
                if (!result.complete(value)) {
                  discard.accept(value);
                }
              } catch (RuntimeException | Error thrown) {
                result.completeExceptionally(thrown);
              }
            });
    try {
      return result.get();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      task.cancel(true);
      if (!result.cancel(false) && result.state() == Future.State.SUCCESS) {
        discard.accept(result.resultNow());
      }
      throw new Failure.Interrupted();
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(failed.getCause());
    }
  }
}
