package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Guesses what a misspelt name was meant to be. */
final class Spelling {
  private Spelling() {}

  /** Adds the nearest of the known names as a hint, if any is near. */
  static Diagnostic suggest(Diagnostic diagnostic, String name, Collection<String> known) {
    return known.stream()
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
        .filter(nearest -> distance(name, nearest) <= name.length() / 3)
        .map(nearest -> diagnostic.hint("did you mean `" + nearest + "`?"))
        .orElse(diagnostic);
  }

  /** The fewest insertions, deletions and replacements that turn one word into the other. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
