package dev.jera.cli;

import dev.jera.cli.data.BadInput;
import dev.jera.pipeline.Host;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Profiler;
import dev.jera.runtime.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that say how programs are compiled and run. */
final class EngineOptions {
  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "multicore (the default), cuda, opencl or interpreter.")
  String backend = Request.MULTICORE;

  @Option(
      names = {"--threads", "--num-threads"},
      paramLabel = "N",
      description = "Threads for CPU kernels; one for each core by default.")
  int threads;

  @Option(
      names = "--vectors",
      paramLabel = "WHEN",
      description = "When CPU kernels use the Vector API: never, warm (the default) or always.")
  String vectors = "warm";

  @Option(
      names = {"-d", "--device"},
      paramLabel = "DEVICE",
      description = "Part of a GPU's name, or its number.")
  String device = "";

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "The most host memory for arrays, as in 512m or 8g.")
  String memory = "";

  @Option(names = "--verify", description = "Check the compiler's IR after each pass.")
  boolean verify;

  @Option(names = "--allow-unsafe", description = "Let #[unsafe] drop bounds checks too.")
  boolean allowUnsafe;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "Replace what is marked #[param(NAME)].")
  Map<String, Long> tuning = new TreeMap<>();

  Request request() {
    return request(Optional.empty());
  }

  Request request(Optional<Profiler> profiler) {
    Settings.Vectors when =
        switch (vectors) {
          case "never" -> Settings.Vectors.NEVER;
          case "warm" -> Settings.Vectors.WHEN_WARM;
          case "always" -> Settings.Vectors.ALWAYS;
          default -> throw new BadInput("--vectors takes never, warm or always, not " + vectors);
        };
    var settings =
        new Settings(
            threads > 0 ? threads : Host.cores(),
            when,
            memory.isEmpty() ? Host.memoryLimit() : bytes(memory),
            device,
            profiler);
    return new Request(backend, settings, allowUnsafe, verify).tuned(tuning);
  }

  private static long bytes(String size) {
    Matcher parts = Pattern.compile("(\\d{1,15})([kmg]?)").matcher(size.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new BadInput("--memory takes a size such as 512m or 8g, not " + size);
    }
    int shift = 10 * List.of("", "k", "m", "g").indexOf(parts.group(2));
    return Math.min(Long.parseLong(parts.group(1)), Long.MAX_VALUE >> shift) << shift;
  }
}
