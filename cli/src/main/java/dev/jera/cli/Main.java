package dev.jera.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.cli.data.Problems;
import dev.jera.pipeline.Pipeline;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the command line. */
@Command(
    name = "jera",
    description = "Compiles and runs Futhark programs inside the JVM.",
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  private static final int INTERNAL_ERROR = 70;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Pipeline.prepare();
    VectorModule.load();
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    var console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            System.err,
            Boolean.getBoolean("jera.terminal"));
    System.exit(execute(console, arguments));
  }

  static int execute(Console console, String... arguments) {
    var commands = new LinkedHashMap<String, Object>();
    commands.put("run", new RunCommand(console));
    commands.put("check", new CheckCommand(console));
    commands.put("test", new TestCommand(console, List.of(arguments)));
    commands.put("bench", new BenchCommand(console));
    commands.put("dump", new DumpCommand(console));
    commands.put("server", new ServerCommand(console));
    commands.put("devices", new DevicesCommand(console));
    if (arguments.length > 0 && commands.containsKey(arguments[0])) {
      // Reading a command's annotations takes time, so only the one that is asked for is read.
      commands.keySet().retainAll(List.of(arguments[0]));
    }
    var line = new CommandLine(new Main());
    commands.forEach(line::addSubcommand);
    line.getCommandSpec()
        .version(
            "Jera "
                + Objects.requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
    try {
      return line.setExpandAtFiles(false)
          .setOverwrittenOptionsAllowed(true)
          .setOut(new PrintWriter(console.text(), true, UTF_8))
          .setErr(new PrintWriter(console.err(), true, UTF_8))
          .setExecutionExceptionHandler((problem, _, _) -> report(console, problem))
          .execute(arguments);
    } catch (OutOfMemoryError exhausted) {
      return report(console, exhausted);
    }
  }

  /** Tells the user of a problem, and gives the exit status for it. */
  static int report(Console console, Throwable problem) {
    Optional<String> message = Problems.explain(problem);
    console.err().println(message.orElse("internal error; please report it with the program:"));
    if (message.isEmpty()) {
      problem.printStackTrace(console.err());
    }
    return message.isPresent() ? 1 : INTERNAL_ERROR;
  }
}
