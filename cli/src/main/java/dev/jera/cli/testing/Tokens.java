package dev.jera.cli.testing;

import dev.jera.cli.data.BadInput;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes text apart by regular expressions, passing over white space. */
final class Tokens {
  private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();

  private final String what;
  private final String text;
  private int position;

  Tokens(String what, String text) {
    this.what = what;
    this.text = text;
  }

  boolean atEnd() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position == text.length();
  }

  /** Takes what matches next, and gives the pattern's group if it has one. */
  Optional<String> take(String pattern) {
    atEnd();
    Matcher matcher = PATTERNS.computeIfAbsent(pattern, Pattern::compile).matcher(text);
    if (!matcher.region(position, text.length()).useTransparentBounds(true).lookingAt()) {
      return Optional.empty();
    }
    position = matcher.end();
    return Optional.of(matcher.group(matcher.groupCount()));
  }

  boolean accept(String pattern) {
    return take(pattern).isPresent();
  }

  String expect(String pattern, String description) {
    return take(pattern).orElseThrow(() -> expected(description));
  }

  /** Takes the text between a pair of braces, which may hold further pairs. */
  String braces() {
    expect("\\{", "'{'");
    int start = position;
    for (int depth = 1; depth > 0; position++) {
      if (position == text.length()) {
        throw expected("'}'");
      }
      depth += text.charAt(position) == '{' ? 1 : text.charAt(position) == '}' ? -1 : 0;
    }
    return text.substring(start, position - 1).strip();
  }

  BadInput expected(String description) {
    String found = take(".{1,30}").map(rest -> "'" + rest + "'").orElse("its end");
    return new BadInput("in " + what + ": expected " + description + ", found " + found);
  }
}
