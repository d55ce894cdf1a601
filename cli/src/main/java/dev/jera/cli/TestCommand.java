package dev.jera.cli;

import dev.jera.cli.testing.TestFile;
import dev.jera.cli.testing.Tester;
import dev.jera.cli.testing.Verdict;
import dev.jera.cli.testing.Worker;
import dev.jera.pipeline.Host;
import dev.jera.util.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the test blocks of many files. */
@Command(name = "test", description = "Run the test blocks in programs.")
final class TestCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Programs, or directories of them.")
  List<Path> paths = List.of();

  @Option(
      names = "--ignore-wording",
      description = "Accept any located error where one is expected, and any warnings.")
  boolean ignoreWording;

  @Option(names = "--exclude", paramLabel = "TAG", description = "Leave out what has this tag.")
  List<String> excluded = new ArrayList<>();

  @Option(names = "--entry-point", paramLabel = "NAME", description = "Test only this entry point.")
  List<String> entries = new ArrayList<>();

  @Option(names = "-t", description = "Only check the programs.")
  boolean checkOnly;

  @Option(names = "-C", description = "Only compile the programs.")
  boolean compileOnly;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For each file; 300 by default.")
  int timeout = 300;

  @Option(
      names = {"-j", "--jobs", "--concurrency"},
      paramLabel = "N",
      description = "Files to test at once; one for every four cores by default.")
  int jobs = Host.cores() / 4;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print a line for every file, with its time.")
  boolean verbose;

  @Option(names = "--worker", hidden = true)
  boolean isWorker;

  @Mixin EngineOptions engine = new EngineOptions();

  private final Console console;
  private final List<String> arguments;
  private final List<Verdict.Outcome> outcomes = new ArrayList<>();

  TestCommand(Console console, List<String> arguments) {
    this.console = console;
    this.arguments = arguments;
  }

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    Tester.Depth depth =
        checkOnly ? Tester.Depth.CHECK : compileOnly ? Tester.Depth.COMPILE : Tester.Depth.RUN;
    var tester = new Tester(engine.request(), depth, ignoreWording, excluded, entries);
    if (isWorker) {
      Worker.serve(tester);
      return 0;
    }
    List<Path> files = TestFile.find(paths);
    if (files.size() == 1) {
      // Whatever is still running at the time limit ends with this JVM.
      judge(files.getFirst(), () -> tester.test(files.getFirst()));
    } else {
      distribute(new ConcurrentLinkedQueue<>(files));
    }
    int failed = Collections.frequency(outcomes, Verdict.Outcome.FAILED);
    console
        .text()
        .printf(
            "%s passed, %s failed, %s skipped%n",
            Collections.frequency(outcomes, Verdict.Outcome.PASSED),
            failed,
            Collections.frequency(outcomes, Verdict.Outcome.SKIPPED));
    return failed > 0 ? 1 : 0;
  }

  private void distribute(Queue<Path> files) throws InterruptedException, ExecutionException {
    List<String> workerArguments =
        Lists.concat(List.of("test", "--worker"), Lists.drop(arguments, 1));
    Callable<Boolean> job =
        () -> {
          try (var worker = new Worker(Main.class, workerArguments)) {
            for (Path next = files.poll(); next != null; next = files.poll()) {
              Path file = next;
              if (!judge(file, () -> worker.test(file))) {
                worker.stop();
              }
            }
            return true;
          }
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(Math.max(jobs, 1), job))) {
        done.get();
      }
    }
  }

  /** Records a file's verdict, and says whether it came in time. */
  private boolean judge(Path file, Callable<Verdict> test)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    var task = new FutureTask<>(test);
    Thread.ofPlatform().daemon().start(task);
    try {
      record(file, task.get(timeout > 0 ? timeout : Long.MAX_VALUE, TimeUnit.SECONDS), start);
      return true;
    } catch (TimeoutException late) {
      task.cancel(true);
      record(file, Verdict.failed("no answer within " + timeout + " s"), start);
      return false;
    }
  }

  private synchronized void record(Path file, Verdict verdict, long start) {
    outcomes.add(verdict.outcome());
    if (verbose || verdict.outcome() == Verdict.Outcome.FAILED) {
      String time = verbose ? " (" + (System.nanoTime() - start) / 1_000_000 + " ms)" : "";
      String reason = verdict.reason().isEmpty() ? "" : ": " + verdict.reason();
      console.text().println(verdict.outcome() + " " + file + time + reason);
    }
  }
}
