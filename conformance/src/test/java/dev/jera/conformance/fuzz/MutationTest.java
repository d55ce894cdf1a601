package dev.jera.conformance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A short, seeded run of each fuzzing target, on valid inputs that are cut and spliced. */
class MutationTest {
  private static final int ROUNDS = 400;
  private static final int LONGEST_PIECE = 12;

  @ParameterizedTest
  @EnumSource
  void onlyDiagnosticsComeOut(Target target) throws IOException {
    List<String> seeds = target.seeds().stream().map(seed -> new String(seed, ISO_8859_1)).toList();
    var random = new Random(1);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = seeds.get(random.nextInt(seeds.size()));
      String donor = seeds.get(random.nextInt(seeds.size()));
      String mutant = splice(text, donor.substring(random.nextInt(donor.length())), random);
      accepted +=
          assertDoesNotThrow(() -> target.accepts(mutant.getBytes(ISO_8859_1)), mutant) ? 1 : 0;
    }
    assertTrue(accepted > 0, "no mutant got past the first check");
  }

  private static String splice(String text, String donor, Random random) {
    int start = random.nextInt(text.length());
    int end = Math.min(text.length(), start + random.nextInt(LONGEST_PIECE));
    String piece = donor.substring(0, Math.min(donor.length(), random.nextInt(LONGEST_PIECE)));
    return text.substring(0, start) + piece + text.substring(end);
  }
}
