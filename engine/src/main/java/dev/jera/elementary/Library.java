package dev.jera.elementary;

import static java.util.Objects.requireNonNull;

import dev.jera.check.Checker;
import dev.jera.check.Importer;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Lambda;
import dev.jera.diagnostic.Source;
import dev.jera.elaborate.Elaborator;
import dev.jera.optimise.Optimiser;
import dev.jera.scalar.Primitive;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One function of the library, at one width. It is compiled when a program first needs it, from
 * only the declarations that it uses.
 *
 * @param fused whether the machine has a fused multiply-add
 */
record Library(String name, Primitive width, boolean fused) {
  private static final Map<Library, Lambda> COMPILED = new ConcurrentHashMap<>();
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final String DEFINITION = "\ndef ";

  /** The function as straight-line code, but for its loops and the branches around them. */
  Lambda function() {
    return COMPILED.computeIfAbsent(this, Library::compile);
  }

  private Lambda compile() {
    var source = new Source("elementary.fut", text());
    CoreProgram program =
        Elaborator.run(Checker.check(source, Importer.NONE, _ -> {}), false, Map.of());
    CoreProgram straight = Optimiser.simplify(Optimiser.simplify(Straightening.run(program)));
    Definition entry = straight.definitions().getFirst();
    return new Lambda(entry.parameters(), entry.body());
  }

  private String text() {
    var all = new StringBuilder();
    for (String file :
        List.of(
            "width",
            fused ? "fused" : "unfused",
            width.toString(),
            "rounding",
            "exponential",
            "trigonometric",
            "special")) {
      all.append(read(file + ".fut"));
    }
    String[] parts = all.toString().replace("WIDTH", "" + width.bits()).split(DEFINITION, -1);
    var needed = new HashSet<>(Set.of(name));
    var kept = new ArrayDeque<String>();
    for (int k = parts.length - 1; k > 0; k--) {
      String part = parts[k];
      if (needed.contains(part.substring(0, part.indexOf(' ')))) {
        String code = part.replaceAll("--.*", "");
        kept.addFirst((kept.isEmpty() ? "\nentry " : DEFINITION) + code);
        for (Matcher words = WORD.matcher(code); words.find(); ) {
          needed.add(words.group());
        }
      }
    }
    return parts[0] + String.join("", kept);
  }

  private static String read(String file) {
    try (InputStream stream = requireNonNull(Library.class.getResourceAsStream(file), file)) {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
