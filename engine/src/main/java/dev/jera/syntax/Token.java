package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/**
 * A word of a program.
 *
 * @param text as written, except that a string is decoded and a constructor has lost its {@code #}
 * @param literal the value of a {@link Kind#LITERAL}
 * @param documentation the documentation comment before the token, or nothing
 */
record Token(Kind kind, String text, Span span, @Nullable Literal literal, String documentation) {
  enum Kind {
    NAME,
    CONSTRUCTOR,
    /** A symbol that can be infix, with its qualifiers. */
    OPERATOR,
    /** A keyword or punctuation. */
    RESERVED,
    LITERAL,
    STRING,
    END
  }

  boolean is(String word) {
    return (kind == Kind.RESERVED || kind == Kind.OPERATOR) && text.equals(word);
  }

  /** How a message refers to the token. */
  String describe() {
    return switch (kind) {
      case END -> "the end of the file";
      case STRING -> "a string";
      case CONSTRUCTOR -> "`#" + text + "`";
      case NAME, OPERATOR, RESERVED, LITERAL -> "`" + text + "`";
    };
  }
}
