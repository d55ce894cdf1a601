package dev.jera.conformance.generated;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.jera.Backend;
import dev.jera.CheckException;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Compares compiled code with the interpreter on generated programs. The system properties {@code
 * generated.from}, {@code generated.count} and {@code generated.backend} choose a longer run.
 */
class GeneratedProgramsTest {
  /**
   * Values of {@code n} and {@code m}: empty, around vector lengths, and enough for several
   * threads.
   */
  private static final int[][] SIZES = {
    {0, 2}, {3, 0}, {1, 1}, {7, 9}, {8, 4}, {33, 17}, {2100, 2}
  };

  private static final Options BASE = Options.defaults().timeout(Duration.ofSeconds(30));
  private static final Backend BACKEND =
      Backend.valueOf(
          System.getProperty("generated.backend", "multicore").toUpperCase(Locale.ROOT));

  @Test
  void compiledCodeAgreesWithTheInterpreter() {
    long from = Long.getLong("generated.from", 0);
    var findings = new ArrayList<String>();
    for (long seed : LongStream.range(from, from + Long.getLong("generated.count", 60)).toArray()) {
      Tree body = new Generator(seed).body();
      Options options =
          BASE.backend(BACKEND)
              .threads(8)
              .vectors(seed % 2 == 0 ? Options.Vectors.ALWAYS : Options.Vectors.NEVER);
      if (disagreement(body, options).isPresent()) {
        Tree small = body.shrink(candidate -> disagreement(candidate, options).isPresent());
        findings.add(
            "-- seed "
                + seed
                + ": "
                + disagreement(small, options).orElse("only at times")
                + "\n"
                + Generator.program(small));
        System.out.println(findings.getLast());
      }
    }
    assertEquals(0, findings.size(), () -> "the first is\n" + findings.getFirst());
  }

  /** PoCL gets this program's scans wrong if they are specialised for these sizes. */
  @Test
  void hotScansStayRightOnOpenCl() {
    String source = Generator.program(new Generator(6006).body());
    try (Program oracle = Engine.load(source, BASE.backend(Backend.INTERPRETER));
        Program compiled = Engine.load(source, BASE.backend(Backend.OPENCL))) {
      short[] expected = oracle.call("main", arguments(7, 9));
      for (int call = 0; call < 40; call++) {
        assertArrayEquals(expected, compiled.<short[]>call("main", arguments(7, 9)));
      }
    } catch (UnavailableException missing) {
      abort(missing.getMessage());
    }
  }

  private static Optional<String> disagreement(Tree body, Options options) {
    String source = Generator.program(body);
    try (Program oracle = Engine.load(source, BASE.backend(Backend.INTERPRETER));
        Program compiled = Engine.load(source, options)) {
      for (int[] sizes : SIZES) {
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
