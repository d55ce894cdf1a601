package dev.jera.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A second JVM that tests one file after another. Only a process can be stopped whatever it is
 * doing, and a crash then fails one file. It is sent a line with a path, and answers with a line
 * that holds the verdict.
 */
public final class Worker implements AutoCloseable {
  private static final String ANSWER = "%%% ";

  private final List<String> command = new ArrayList<>();
  private @Nullable Process process;

  /** A worker that is started like this JVM, with a main class that ends up in {@link #serve}. */
  public Worker(Class<?> main, List<String> arguments) {
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:ErrorFile=" + Path.of(System.getProperty("java.io.tmpdir"), "jera-%p.log"));
    command.add("-XX:-CreateCoredumpOnCrash");
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
  }

  /** The worker's side. */
  public static void serve(Tester tester) throws IOException {
    ProcessHandle.current()
        .parent()
        .ifPresent(
            parent -> {
              var _ = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
            });
    var paths = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var answers = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    for (String path = paths.readLine(); path != null; path = paths.readLine()) {
      Verdict verdict = tester.test(Path.of(path));
      answers.println(ANSWER + verdict.outcome() + " " + verdict.reason());
    }
  }

  /** Asks for a verdict, and starts the JVM first if it is not running. */
  public Verdict test(Path path) throws IOException, InterruptedException {
    Process running = start();
    Writer requests = running.outputWriter(UTF_8);
    requests.append(path.toString()).append('\n').flush();
    BufferedReader answers = running.inputReader(UTF_8);
    var crashReport = new StringBuilder();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(ANSWER)) {
        String[] parts = line.substring(ANSWER.length()).split(" ", 2);
        return new Verdict(Verdict.Outcome.valueOf(parts[0]), parts[1]);
      } else if (!line.startsWith("#")) {
        System.err.println(line);
      } else if (line.matches("#\\s+(?:SIG|[JjCVv] |\\S+\\.log).*")) {
        crashReport.append(line.substring(1)).append('\n');
      }
    }
    return Verdict.failed("the JVM died with status " + running.waitFor() + "\n" + crashReport);
  }

  private synchronized Process start() throws IOException {
    if (process == null || !process.isAlive()) {
      process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }
    return process;
  }

  /** Stops the JVM. The next test starts another. */
  public synchronized void stop() {
    if (process != null) {
      process.destroyForcibly();
      process = null;
    }
  }

  @Override
  public void close() {
    stop();
  }
}
