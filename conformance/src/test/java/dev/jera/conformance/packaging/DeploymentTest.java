package dev.jera.conformance.packaging;

import static dev.jera.conformance.packaging.Processes.CLASS_PATH;
import static dev.jera.conformance.packaging.Processes.ROOT;
import static dev.jera.conformance.packaging.Processes.run;
import static dev.jera.conformance.packaging.Processes.tool;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jera.conformance.packaging.Processes.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jera works however it is put into a JVM. Each of these starts one. */
@Timeout(180)
class DeploymentTest {
  private static final String APPLICATION =
      """
      package shop;

      import dev.jera.*;

      public class Main {
        record Totals(float sum, long count) {}

        interface Sums {
          Totals totals(float[] prices);
        }

        public static void main(String[] arguments) {
          Options options = Options.defaults().vectors(Options.Vectors.ALWAYS);
          Sums sums = Engine.loadResource(Main.class, "sums.fut", options).bind(Sums.class);
          var prices = new float[100];
          java.util.Arrays.fill(prices, 2);
          System.out.println(sums.totals(prices));
        }
      }
      """;
  private static final String ANSWER = "Totals[sum=400.0, count=100]\n";

  @TempDir Path directory;

  private void build(String... options) throws IOException {
    Path shop = Files.createDirectories(directory.resolve("app/shop"));
    Files.writeString(
        shop.resolve("sums.fut"),
        "import \"parts/square\"\nentry totals xs = (f32.sum (map square xs), length xs)");
    Files.writeString(
        Files.createDirectory(shop.resolve("parts")).resolve("square.fut"),
        "def square (x: f32) = x * x");
    String main = Files.writeString(shop.resolve("Main.java"), APPLICATION).toString();
    String[] arguments =
        Stream.concat(Arrays.stream(options), Stream.of(main)).toArray(String[]::new);
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
  }

  /** A file that Maven makes, if it has come that far. */
  private static Path packaged(String pattern) throws IOException {
    Path target = ROOT.resolve("cli/target");
    assumeTrue(Files.isDirectory(target), "not packaged");
    try (Stream<Path> files = Files.list(target)) {
      List<Path> found =
          files.filter(file -> file.getFileName().toString().matches(pattern)).toList();
      assumeTrue(!found.isEmpty(), "not packaged");
      return found.getFirst();
    }
  }

  @Test
  void aShadedJarOnAPlainJvmRunsScalarKernelsAndNamesTheFlag() throws Exception {
    String path = packaged("jera\\.jar") + File.pathSeparator + directory.resolve("app");
    build("-cp", path);
    Outcome outcome = run(directory, "", tool("java"), "-cp", path, "shop.Main");
    assertEquals(ANSWER, outcome.out(), outcome.err());
    assertEquals(1, outcome.err().lines().filter(line -> line.contains("--add-modules")).count());
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdk.incubator.vector", "java.base"})
  void theModulePath(String added) throws Exception {
    String modules =
        Arrays.stream(CLASS_PATH.split(File.pathSeparator))
            .filter(entry -> entry.matches(".*((engine|jit-asm|gpu-bridge).target|ow2).*"))
            .collect(Collectors.joining(File.pathSeparator));
    assumeTrue(modules.contains("ow2"), "not built as modules");
    Path descriptor = Files.createDirectories(directory.resolve("app")).resolve("module-info.java");
    Files.writeString(
        descriptor,
        "module shop { requires dev.jera; opens shop to dev.jera; opens shop.parts to dev.jera; }");
    build("-p", modules, "-nowarn", descriptor.toString());
    Outcome outcome =
        run(
            directory,
            "",
            tool("java"),
            "--add-modules=" + added,
            "--enable-native-access=dev.jera,dev.jera.jit,dev.jera.gpu",
            "--module-path=app" + File.pathSeparator + modules,
            "--module=shop/shop.Main");
    assertEquals(ANSWER, outcome.out(), outcome.err());
  }

  @Test
  void jshell() throws Exception {
    String session =
        """
        interface Adder { int add(int a, int b); }
        var program = dev.jera.Engine.load("entry add (a: i32) b = a + b");
        System.out.println(program.bind(Adder.class).add(20, 22));
        /exit
        """;
    Outcome outcome =
        run(
            directory,
            session,
            tool("jshell"),
            "--execution=local",
            "--class-path",
            packaged("jera\\.jar").toString(),
            "-");
    assertEquals("42\n", outcome.out(), outcome.err());
  }

  @Test
  void theArchiveRunsTheReadmesExampleWithoutAWarning() throws Exception {
    run(directory, "", "tar", "--strip-components=1", "-xzf", packaged(".*\\.tar\\.gz").toString());
    String command =
        Files.readAllLines(ROOT.resolve("README.md")).stream()
            .filter(line -> line.contains("| bin/jera run"))
            .findFirst()
            .orElseThrow();
    assertEquals(new Outcome(0, "32.0f32\n", ""), run(directory, "", "bash", "-c", command));
  }
}
