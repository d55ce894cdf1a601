package dev.jera.cli.testing;

import dev.jera.cli.testing.TestCase.Expectation;
import dev.jera.cli.testing.TestCase.Notation;
import dev.jera.cli.testing.TestCase.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads test blocks. One starts at a line {@code -- ==} and ends with its comment. */
final class BlockParser {
  private static final Pattern START = Pattern.compile("\uFEFF?--\\s*==(?:\\s(.*))?");
  private static final String ERROR = "error:(.*)";

  private final Path path;
  private final List<String> tags = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<TestCase> cases = new ArrayList<>();
  private final List<String> properties = new ArrayList<>();
  private Optional<String> rejection = Optional.empty();

  BlockParser(Path path) {
    this.path = path;
  }

  TestFile parse(String program) {
    List<String> lines = program.lines().toList();
    for (int line = 0; line < lines.size(); line++) {
      Matcher start = START.matcher(lines.get(line));
      if (start.matches()) {
        String what = "the test block at line " + (line + 1);
        var block = new StringBuilder(Objects.requireNonNullElse(start.group(1), ""));
        while (line + 1 < lines.size() && continues(lines.get(line + 1))) {
          block.append('\n').append(lines.get(++line).substring(2));
        }
        block(new Tokens(what, block.toString()));
      }
    }
    return new TestFile(path, tags, rejection, warnings, cases, properties);
  }

  private static boolean continues(String line) {
    return line.startsWith("--") && !START.matcher(line).matches();
  }

  private void block(Tokens tokens) {
    List<String> entries = List.of("main");
    int number = 0;
    while (!tokens.atEnd()) {
      if (tokens.accept("tags\\b")) {
        tags.addAll(words(tokens.braces()));
      } else if (tokens.accept("entry:")) {
        entries = words(restOfLine(tokens));
      } else if (tokens.accept("property:")) {
        properties.addAll(words(restOfLine(tokens)));
      } else if (tokens.accept("structure\\b[^{]*")) {
        tokens.braces();
      } else if (tokens.accept("(?=warning:)")) {
        warnings.add(tokens.expect("warning:(.*)", "a warning").strip());
      } else if (tokens.accept("(?=error:)")) {
        rejection = tokens.take(ERROR).map(String::strip);
      } else {
        testCase(tokens, entries, number++);
      }
    }
  }

  private void testCase(Tokens tokens, List<String> entries, int number) {
    Optional<String> name = tokens.take("\"([^\"]*)\"");
    var caseTags = new ArrayList<String>();
    while (!tokens.accept("input\\b")) {
      caseTags.add(tokens.expect("[\\w-]+", "'input'"));
    }
    Values input =
        values(
            tokens,
            caseTags.contains("random")
                ? Notation.RANDOM
                : caseTags.contains("script") ? Notation.SCRIPT : Notation.LITERAL);
    Expectation expectation = expectation(tokens);
    String title = name.orElseGet(() -> describe(input, number));
    entries.forEach(entry -> cases.add(new TestCase(entry, title, caseTags, input, expectation)));
  }

  private static Expectation expectation(Tokens tokens) {
    if (tokens.accept("auto\\s+output\\b")) {
      return new Expectation.Automatic();
    }
    if (tokens.accept("output\\b")) {
      return new Expectation.Output(values(tokens, Notation.LITERAL));
    }
    return tokens
        .take(ERROR)
        .<Expectation>map(pattern -> new Expectation.FailedCheck(pattern.strip()))
        .orElseGet(Expectation.Success::new);
  }

  private static Values values(Tokens tokens, Notation notation) {
    return tokens.accept("@")
        ? new Values(notation, tokens.expect("\\S+", "a file's name"), true)
        : new Values(notation, tokens.braces(), false);
  }

  private static String describe(Values input, int number) {
    if (input.isFile()) {
      return input.text().replaceFirst("\\.gz$", "");
    }
    String text = String.join(" ", words(input.text()));
    String shortened = text.length() > 50 ? text.substring(0, 50) + "..." : text;
    return input.notation() == Notation.LITERAL ? "#" + number + " (\"" + shortened + "\")" : text;
  }

  private static String restOfLine(Tokens tokens) {
    return tokens.expect(".+", "names");
  }

  private static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+"));
  }
}
