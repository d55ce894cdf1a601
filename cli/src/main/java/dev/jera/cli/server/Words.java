package dev.jera.cli.server;

import dev.jera.cli.data.BadInput;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The arguments of one command. */
final class Words {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  private final Deque<String> words = new ArrayDeque<>();

  Words(String line) {
    WORD.matcher(line)
        .results()
        .forEach(word -> words.add(Objects.requireNonNullElse(word.group(1), word.group())));
  }

  boolean isEmpty() {
    return words.isEmpty();
  }

  String next() {
    if (words.isEmpty()) {
      throw new BadInput("too few arguments");
    }
    return words.remove();
  }

  String last() {
    return exactly(1).getFirst();
  }

  List<String> exactly(long count) {
    if (words.size() != count) {
      throw new BadInput("expected " + count + " more arguments, not " + words.size());
    }
    return rest();
  }

  List<String> rest() {
    return Lists.tabulate(words.size(), _ -> next());
  }

  /** Sizes or indices. */
  List<Long> numbers(int count) {
    return Lists.tabulate(
        count,
        _ -> {
          String word = next();
          if (!word.matches("\\d{1,18}")) {
            throw new BadInput("expected a size or an index, not " + word);
          }
          return Long.parseLong(word);
        });
  }
}
