package dev.jera.cli.testing;

import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.Input;
import dev.jera.cli.data.Invocation;
import dev.jera.core.ValueType.Leaf;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Request;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the test blocks of one program say.
 *
 * @param rejection a pattern for the error, if the program must not compile
 * @param warnings patterns that the compiler's warnings must match
 * @param properties entry points that must give {@code true} for every argument
 */
public record TestFile(
    Path path,
    List<String> tags,
    Optional<String> rejection,
    List<String> warnings,
    List<TestCase> cases,
    List<String> properties) {
  public static TestFile read(Path path) throws IOException {
    return new BlockParser(path).parse(Files.readString(path));
  }

  /** The programs that the paths name: files, and the {@code .fut} files under directories. */
  public static List<Path> find(List<Path> paths) throws IOException {
    var found = new ArrayList<Path>();
    for (Path path : paths) {
      try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        files
            .filter(file -> file.equals(path) || file.toString().endsWith(".fut"))
            .filter(Files::isRegularFile)
            .sorted()
            .forEach(found::add);
      }
    }
    return found;
  }

  /** The tags that leave a file or a case out on a back end. */
  public static List<String> excludedOn(String backend) {
    return List.of("disable", "no_" + backend);
  }

  /**
   * A request with the parameters from {@code FILE.fut.tuning} too, where it has none of its own.
   */
  public Request tune(Request request) throws IOException {
    Path file = Path.of(path + ".tuning");
    var tuning = new TreeMap<String, Long>();
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      Matcher setting =
          Pattern.compile("\\uFEFF?\\s*(\\S+?)\\s*=\\s*(-?\\d{1,18})\\s*").matcher(line);
      if (setting.matches() && !request.tuning().containsKey(setting.group(1))) {
        tuning.put(setting.group(1), Long.parseLong(setting.group(2)));
      }
    }
    return request.tuned(tuning);
  }

  /** A case's arguments. In a file, a number without a suffix has its parameter's type. */
  public List<Data> inputs(TestCase testCase, Compiled program, Arena arena) throws IOException {
    TestCase.Values values = testCase.input();
    List<Leaf> leaves = Invocation.entryPoint(program, testCase.entry()).parameterLeaves();
    return switch (values.notation()) {
      case LITERAL -> reader(values, arena).all(values.isFile() ? leaves : List.of());
      case RANDOM -> reader(values, arena).allOrRandom();
      case SCRIPT -> {
        String script =
            values.isFile() ? Files.readString(path.resolveSibling(values.text())) : values.text();
        yield new Script(script, path, program, arena).run();
      }
    };
  }

  DataReader reader(TestCase.Values values, Arena arena) throws IOException {
    return new DataReader(
        values.isFile()
            ? Input.ofFile(path.resolveSibling(values.text()), arena)
            : Input.ofText("values", values.text()),
        arena);
  }
}
