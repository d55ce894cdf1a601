package dev.jera.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class CommandsTest {
  private record Result(int status, String out, String err) {}

  @TempDir Path directory;

  private static Result jera(String input, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var console =
        new Console(
            new ByteArrayInputStream(input.getBytes(ISO_8859_1)),
            out,
            new PrintStream(err, true, UTF_8),
            false);
    return new Result(
        Main.execute(console, arguments), out.toString(ISO_8859_1), err.toString(UTF_8));
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text).toString();
  }

  @Test
  void runRepeatsOnFreshCopiesOfConsumedInput() throws IOException {
    String program = file("a.fut", "entry bump (xs: *[]i64) = xs with [0] = xs[0] + 1");
    Path times = directory.resolve("times");
    Result binary =
        jera("[1, 2]", "run", "-e", "bump", program, "-r", "3", "-b", "-t", times.toString());
    assertEquals(3, Files.readAllLines(times).size());
    assertEquals(
        new Result(0, "[3i64, 2i64]\n", ""), jera(binary.out, "run", program, "-e", "bump"));
  }

  @Test
  void runChecksTheOtherEntryPointsAndNamesThem() throws IOException {
    String program = file("a.fut", "entry one = 1i32\nentry two = 2i32");
    assertEquals(new Result(0, "2i32\n", ""), jera("", "run", program, "-e", "two"));
    assertProblem(jera("", "run", program), "has one, two");
    assertProblem(
        jera("", "run", file("b.fut", "entry main = 1i32\nentry bad = !1f32")), "b.fut:2:");
  }

  @Test
  void problemsAreExplainedWithoutAStackTrace() throws IOException {
    String program = file("a.fut", "def main (xs: []i32) (i: i64) = xs[i]");
    assertProblem(jera("[1] 5", "run", program), "a.fut:1:33");
    assertProblem(jera("[1]", "run", program), "parameter i of main");
    assertProblem(jera("[1] 0 0", "run", program), "has 3 values");
    assertProblem(jera("", "run", program, "--backend=fpga"), "multicore");
    assertProblem(jera("", "run", program + "x"), "there is no file");
    assertProblem(jera("", "check", file("b.fut", "def main = 1 + true")), "b.fut:1:");
    assertProblem(jera("", "dump", program, "-s", "nonsense"), "bytecode");
  }

  private static void assertProblem(Result result, String phrase) {
    assertEquals(1, result.status, result.err);
    assertTrue(result.err.contains(phrase) && !result.err.contains("\tat "), result.err);
  }

  @Test
  void dumpPrintsEveryStageThatItLists() throws IOException {
    String program = file("a.fut", "def main (xs: []f32) = map (+ 1) xs");
    List<String> stages =
        jera("", "dump", program, "--list").out.lines().map(line -> line.split(" ", 2)[0]).toList();
    assertTrue(
        stages.containsAll(List.of("elaborate", "lower", "kernels", "bytecode")), stages::toString);
    for (String stage : stages) {
      assertFalse(jera("", "dump", program, "-s", stage).out.isBlank(), stage);
    }
  }

  @Test
  void testCountsFilesAndStopsEndlessOnes() throws IOException {
    try (var packed = new GZIPOutputStream(Files.newOutputStream(directory.resolve("in.gz")))) {
      packed.write("[1, 2]".getBytes(UTF_8));
    }
    file(
        "a-endless.fut",
        "-- ==\n-- input { 1 }\ndef main (x: i32) = loop x while x > 0 do x % 5 + 1");
    file("disabled.fut", "-- ==\n-- tags { no_multicore }\nnonsense");
    file("empty.fut", "def x = 1i32");
    file("refused.fut", "-- ==\n-- error: some other wording\ndef x = y");
    file("wrong.fut", "-- ==\n-- input { 1 } output { 2 }\ndef main (x: i32) = x");
    file(
        "false.fut",
        "-- ==\n-- property: small\n#[prop(size(9))]\nentry small (xs: []i8) = length xs < 4");
    file(
        "good.fut",
        """
        -- ==
        -- entry: sum
        -- input @ in.gz output { 3 }
        -- "named" random input { [100]i32 } auto output
        -- script input { let (a, _) = twice ($loaddata "in.gz") in a } output { 6 }
        -- no_multicore input { [1] } output { 0 }
        -- input { empty([0]i32) } error: anything
        entry sum (xs: []i32) = i32.sum xs + 0 * xs[0] / xs[0]
        entry twice (xs: []i32) = (map (* 2) xs, true)
        """
            .replace("\n", "\r\n"));
    Result result =
        jera("", "test", "--ignore-wording", "--timeout=10", "-j1", directory.toString());
    List<String> lines = result.out.lines().toList();
    assertEquals("3 passed, 3 failed, 1 skipped", lines.getLast(), result.out);
    assertTrue(lines.get(0).endsWith("a-endless.fut: no answer within 10 s"), result.out);
    assertTrue(lines.get(1).matches(".*false for \\[(-?\\d+i8,? ?){4}]"), result.out);
    assertTrue(lines.get(2).endsWith("expected 2i32, got 1i32"), result.out);
    assertEquals(1, result.status);
    assertEquals(1, jera("", "test", directory.resolve("refused.fut").toString()).status);
  }

  @Test
  void benchWritesEachRunAndEachFailure() throws IOException {
    String program =
        file(
            "a.fut",
            """
            -- ==
            -- input { 1 } output { 2 }
            -- nobench input { 2 }
            -- "zero" input { 0 }
            def main (x: i32) = 2 / x
            """);
    Path json = directory.resolve("times.json");
    Result result =
        jera("", "bench", program, "-r", "2", "--no-convergence-phase", "--json=" + json);
    assertEquals(1, result.status);
    assertEquals(
        """
        {"P":{"datasets":{"#0 (\\"1\\")":{"runtimes":[T],"bytes":{}},"zero":"P:5:E"}}}
        """,
        Files.readString(json)
            .replace(program, "P")
            .replaceAll("\\[\\d+,\\d+]", "[T]")
            .replaceAll("\\d+: error: [^\"]*", "E"));
  }

  @Test
  void theServerAnswersEveryCommand() throws IOException {
    String program =
        file(
            "a.fut",
            """
            type point = {x: i32, y: i32}
            type maybe = #none | #some point
            #[inline]
            entry first (ps: []point): maybe = if null ps then #none else #some ps[0]
            entry bump (xs: *[]i32) = xs with [0] = i32.i64 (#[param(a)] 5)
            """);
    String data = file("in put", "[1, 2] 7");
    String stored = directory.resolve("out").toString();
    String session =
        """
        restore "%1$s" xs []i32 seven i32 >
        inputs bump > *[]i32
        output first > maybe
        attributes first > inline
        kind maybe > sum
        rank []point > 1
        elemtype []point > point
        fields []point > x []i32;y []i32
        variants maybe > none;some;- {x: i32, y: i32}
        new_array ys []i32 2 seven seven >
        zip ps []point xs ys >
        shape ps > 2
        call first m ps > runtime
        variant m > some
        destruct m p >
        project y p y >
        new q point y seven >
        set ps q 1 >
        index r ps 2 > FAILURE
        index r ps 1 >
        construct n maybe some r >
        unzip ps us vs >
        set_tuning_param a 9 >
        call bump zs xs > runtime
        shape xs > FAILURE
        rename zs ys > FAILURE
        free xs ys >
        rename zs ys >
        type ys > []i32
        store %2$s us ys >
        restore %2$s a []i32 > FAILURE
        tuning_params bump > a user
        tuning_param_class b > FAILURE
        pause_profiling >
        unpause_profiling >
        clear >
        report > {"memory":{},"events":[]}
        nonsense > FAILURE
        """
            .formatted(data, stored);
    Result result = jera(session.replaceAll(" >.*", ""), "server", program);
    String answers =
        result
            .out
            .replaceAll("runtime: \\d+", "runtime")
            .replaceAll("%%% FAILURE\n.*", "FAILURE")
            .replace('\n', ';')
            .replaceAll(";?%%% OK;", "\n");
    assertEquals("\n" + session.replaceAll(".* > ?", ""), answers);
    String echo = file("b.fut", "def main (a: []i32) (b: []i32) = a ++ b");
    assertEquals(
        "[1i32, 7i32, 9i32, 2i32]\n",
        jera(Files.readString(Path.of(stored), ISO_8859_1), "run", echo).out);
  }
}
