package dev.jera.pipeline;

import dev.jera.core.CoreProgram;
import dev.jera.core.Printer;
import dev.jera.core.Stage;
import dev.jera.core.Verifier;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.imp.CodePrinter;
import dev.jera.imp.ImperativeProgram;
import dev.jera.runtime.Failure;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Runs the passes of one compilation: times each, verifies its result and shows it. */
final class Runner {
  private final boolean verifies;
  private final Predicate<Snapshot> observer;

  /** A runner that ends the compilation with {@link Stopped} when the observer says no. */
  Runner(boolean verifies, Predicate<Snapshot> observer) {
    this.verifies = verifies;
    this.observer = observer;
  }

  /** Passes over the core IR, from a program on. */
  Core core(String name, Supplier<CoreProgram> first) {
    return verified(name, Stage.ELABORATED, first);
  }

  <T> T run(String name, Supplier<T> pass, Function<T, String> printer) {
    if (Thread.currentThread().isInterrupted()) {
      throw new Failure.Interrupted();
    }
    long start = System.nanoTime();
    T result = blame("in", name, pass);
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    show(new Snapshot(name, Optional.of(time), () -> printer.apply(result)));
    return result;
  }

  void show(Snapshot snapshot) {
    if (!observer.test(snapshot)) {
      throw new Stopped();
    }
  }

  /** Names the pass in whatever goes wrong that is not the user's to mend. */
  static <T> T blame(String when, String name, Supplier<T> work) {
    try {
      return work.get();
    } catch (Rejection | Failure | UncheckedIOException expected) {
      throw expected;
    } catch (RuntimeException | AssertionError | LinkageError crash) {
      throw new PassFailure(when + " pass " + name, crash);
    } catch (StackOverflowError overflow) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT, Span.NONE, "the program is nested too deeply for pass " + name);
    }
  }

  private Core verified(String name, Stage stage, Supplier<CoreProgram> pass) {
    CoreProgram program = run(name, pass, Printer::print);
    Supplier<Core> accepted =
        () -> {
          if (verifies) {
            Verifier.verify(program, stage);
          }
          return new Core(this, program, stage);
        };
    return blame("after", name, accepted);
  }

  /** A core program between two passes. */
  record Core(Runner runner, CoreProgram program, Stage stage) {
    Core then(String name, UnaryOperator<CoreProgram> pass) {
      return then(name, stage, pass);
    }

    /** Runs a pass that takes the program to a later stage. */
    Core then(String name, Stage reached, UnaryOperator<CoreProgram> pass) {
      return runner.verified(name, reached, () -> pass.apply(program));
    }

    Imperative lower(String name, Function<CoreProgram, ImperativeProgram> pass) {
      return new Imperative(
          runner, runner.run(name, () -> pass.apply(program), CodePrinter::print));
    }
  }

  /** An imperative program between two passes. */
  record Imperative(Runner runner, ImperativeProgram program) {
    Imperative then(String name, UnaryOperator<ImperativeProgram> pass) {
      return new Imperative(
          runner, runner.run(name, () -> pass.apply(program), CodePrinter::print));
    }
  }

  /** The observer has seen enough. */
  static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
