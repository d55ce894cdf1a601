package dev.jera.conformance.generated;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jera.Backend;
import dev.jera.CheckException;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares compiled code with the interpreter on generated programs. The system properties {@code
 * generated.from}, {@code generated.count} and {@code generated.backend} choose a longer run.
 */
class GeneratedProgramsTest {
  /**
   * Values of {@code n} and {@code m}: empty, around vector lengths, and enough for several
   * threads.
   */
  private static final List<int[]> SIZES =
      List.of(new int[][] {{0, 2}, {3, 0}, {1, 1}, {7, 9}, {8, 4}, {33, 17}, {2100, 2}});

  private static final Options BASE = Options.defaults().timeout(Duration.ofSeconds(30));
  private static final Backend BACKEND =
      Backend.valueOf(
          System.getProperty("generated.backend", "multicore").toUpperCase(Locale.ROOT));

  @Test
  void compiledCodeAgreesWithTheInterpreter() {
    assertNoFindings(
        60,
        (seed, body) ->
            disagreement(
                body,
                BASE.backend(BACKEND)
                    .threads(8)
                    .vectors(seed % 2 == 0 ? Options.Vectors.ALWAYS : Options.Vectors.NEVER),
                sizes(seed)));
  }

  /** The last sizes are slow to interpret, and a device's driver would compile anew for each. */
  private static List<int[]> sizes(long seed) {
    return BACKEND != Backend.MULTICORE && seed % 2 == 0
        ? List.of(SIZES.get(Math.floorMod(seed, SIZES.size())))
        : SIZES.subList(0, SIZES.size() - (seed % 8 < 2 ? 0 : 1));
  }

  @Test
  void upstreamAgreesWithTheInterpreter(@TempDir Path folder) {
    assumeTrue(Upstream.isInstalled(), "futhark is not on the path");
    assertNoFindings(
        4,
        (seed, body) -> {
          String source = Generator.program(body);
          Object[] arguments = arguments(7, 9);
          try (Program oracle = Engine.load(source, BASE.backend(Backend.INTERPRETER))) {
            return outcome(oracle, arguments)
                .flatMap(
                    expected ->
                        Upstream.objection(
                            folder.resolve("p" + seed + ".fut"), source, arguments, expected));
          }
        });
  }

  private static void assertNoFindings(long count, BiFunction<Long, Tree, Optional<String>> trial) {
    long from = Long.getLong("generated.from", 0);
    List<String> findings =
        LongStream.range(from, from + Long.getLong("generated.count", count))
            .parallel()
            .mapToObj(seed -> finding(seed, body -> trial.apply(seed, body)))
            .flatMap(Optional::stream)
            .toList();
    assertEquals(0, findings.size(), () -> "the first is\n" + findings.getFirst());
  }

  /** The smallest program that fails the trial as the seed's program does. It is printed too. */
  private static Optional<String> finding(long seed, Function<Tree, Optional<String>> trial) {
    Tree body = new Generator(seed).body();
    return trial
        .apply(body)
        .map(
            first -> {
              System.out.printf("-- seed %s: %s%n", seed, first);
              Tree small = body.shrink(candidate -> trial.apply(candidate).isPresent());
              String finding =
                  "-- seed %s, shrunk: %s\n%s"
                      .formatted(
                          seed,
                          trial.apply(small).orElse("only at times"),
                          Generator.program(small));
              System.out.println(finding);
              return finding;
            });
  }

  private static Optional<String> disagreement(Tree body, Options options, List<int[]> allSizes) {
    String source = Generator.program(body);
    try (Program oracle = Engine.load(source, BASE.backend(Backend.INTERPRETER));
        Program compiled = Engine.load(source, options)) {
      for (int[] sizes : allSizes) {
        Object[] arguments = arguments(sizes[0], sizes[1]);
        Optional<Object> expected = outcome(oracle, arguments);
        Optional<Object> actual = outcome(compiled, arguments);
        // A check whose value is not used may be optimised away, but none may appear.
        if (expected.isPresent()
            && !Objects.deepEquals(expected.get(), actual.orElse("a failed check"))) {
          return Optional.of("different results at sizes " + Arrays.toString(sizes));
        }
      }
      return Optional.empty();
    } catch (RuntimeException unexpected) {
      return Optional.of(
          unexpected + " " + Arrays.stream(unexpected.getStackTrace()).limit(3).toList());
    }
  }

  private static Optional<Object> outcome(Program program, Object[] arguments) {
    try {
      return Optional.of(program.call("main", arguments));
    } catch (CheckException _) {
      return Optional.empty();
    }
  }

  private static Object[] arguments(int n, int m) {
    var random = new Random(31L * n + m);
    return List.of(
            n - 2,
            random.ints(n).toArray(),
            random.longs(m, -3, 40).toArray(),
            random.ints((long) n * m, -100, 1000).toArray())
        .toArray();
  }
}
