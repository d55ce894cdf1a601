package dev.jera.syntax;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Token.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits a source into tokens, the last of which is {@link Kind#END}. */
final class Lexer {
  private static final Set<String> KEYWORDS =
      Set.of(
          "if", "then", "else", "def", "let", "loop", "in", "val", "for", "do", "with", "local",
          "open", "include", "import", "type", "entry", "module", "while", "assert", "match",
          "case", "_");
  private static final Set<String> RESERVED_SYMBOLS = Set.of("=", "->", "!");

  /** Each stands before those that it begins with. */
  private static final List<String> PUNCTUATION =
      List.of(
          "(", ")", ",", "[", "]", "{", "}", ":>", ":", "..<", "..>", "...", "..", ".", "\\", "#[",
          "'^", "'~", "'", "`", "~", "???", "?");

  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final Source source;
  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private String documentation = "";
  private int start;
  private int at;

  private Lexer(Source source) {
    this.source = source;
    this.text = source.text();
  }

  static List<Token> tokens(Source source) {
    var lexer = new Lexer(source);
    while (lexer.skipBlanks()) {
      lexer.token();
    }
    lexer.start = lexer.at = lexer.tokens.isEmpty() ? 0 : lexer.tokens.getLast().span().end();
    lexer.add(Kind.END, "", null);
    return lexer.tokens;
  }

  static boolean startsOperator(char c) {
    return "+-*/%=!><|&^".indexOf(c) >= 0;
  }

  private static boolean startsName(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private char charAt(int offset) {
    return offset < text.length() ? text.charAt(offset) : '\n';
  }

  /** Moves to the next token, and tells whether there is one. */
  private boolean skipBlanks() {
    List<String> lines = new ArrayList<>();
    int lineEnds = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '-' && charAt(at + 1) == '-') {
        int from = at;
        while (at < text.length() && !source.endsLine(at)) {
          at++;
        }
        boolean continues = !lines.isEmpty() && lineEnds == 1;
        if (continues || text.startsWith("-- |", from)) {
          if (!continues) {
            lines.clear();
          }
          lines.add(
              text.substring(from + (continues ? 2 : 4), at)
                  .replaceFirst("^ ", "")
                  .stripTrailing());
          lineEnds = 0;
        }
      } else if (Character.isWhitespace(c) || (c == BYTE_ORDER_MARK && at == 0)) {
        lineEnds += source.endsLine(at) ? 1 : 0;
        at++;
      } else {
        break;
      }
    }
    documentation = lines.isEmpty() ? "" : String.join("\n", lines);
    start = at;
    return at < text.length();
  }

  private void token() {
    char c = text.charAt(at);
    if (startsName(c)) {
      word();
    } else if (isDigit(c)) {
      number();
    } else if (startsOperator(c)) {
      operator();
    } else if (c == '#' && startsName(charAt(at + 1))) {
      at = endOfName(at + 1);
      add(Kind.CONSTRUCTOR, text.substring(start + 1, at), null);
    } else if (c == '"') {
      string();
    } else if (c == '\'' && startsCharacter()) {
      at++;
      int code = character();
      if (charAt(at++) != '\'') {
        throw error("expected `'` to end this character");
      }
      literal(new Literal.Whole(BigInteger.valueOf(code), null));
    } else {
      punctuation();
    }
  }

  private int endOfName(int from) {
    int end = from;
    while (startsName(charAt(end)) || isDigit(charAt(end)) || charAt(end) == '\'') {
      end++;
    }
    return end;
  }

  private void word() {
    at = endOfName(at);
    int end = at;
    while (charAt(end) == '.' && startsName(charAt(end + 1))) {
      end = endOfName(end + 1);
    }
    if (charAt(end) == '.' && startsOperator(charAt(end + 1))) {
      at = end + 1;
      operator();
      return;
    }
    String word = text.substring(start, at);
    if (word.equals("true") || word.equals("false")) {
      literal(new Literal.Truth(word.equals("true")));
    } else {
      add(KEYWORDS.contains(word) ? Kind.RESERVED : Kind.NAME, word, null);
    }
  }

  private void operator() {
    while (startsOperator(charAt(at)) || charAt(at) == '.') {
      at++;
    }
    String symbol = text.substring(start, at);
    add(RESERVED_SYMBOLS.contains(symbol) ? Kind.RESERVED : Kind.OPERATOR, symbol, null);
  }

  private void punctuation() {
    for (String mark : PUNCTUATION) {
      if (text.startsWith(mark, at)) {
        at += mark.length();
        add(Kind.RESERVED, mark, null);
        return;
      }
    }
    int code = text.codePointAt(at++);
    throw error(
        "no token begins with the character U+%04X (%s)".formatted(code, Character.getName(code)));
  }

  private void number() {
    int radix = radix();
    at += radix == 10 ? 0 : 2;
    int from = at;
    boolean fractional = false;
    if (radix == RomanNumerals.RADIX) {
      while (RomanNumerals.digit(charAt(at)) > 0 || charAt(at) == '_') {
        at++;
      }
    } else {
      skipDigits(radix);
      boolean namesField = !tokens.isEmpty() && tokens.getLast().is(".");
      fractional = radix != 2 && !namesField && skipFractionAndExponent(radix);
    }
    String digits = text.substring(from, at).replace("_", "");
    Primitive suffix = suffix();
    if (!fractional && (suffix == null || suffix.isInteger())) {
      literal(
          new Literal.Whole(
              radix == RomanNumerals.RADIX
                  ? RomanNumerals.value(digits)
                  : new BigInteger(digits, radix),
              suffix));
    } else if ((suffix != null && !suffix.isFloat()) || (!fractional && radix != 10)) {
      throw error("this number cannot have the type " + suffix);
    } else {
      String numeral = radix == 16 ? "0x" + digits : digits;
      // Rounding to f64 first could move the nearest f32.
      boolean single = suffix == Primitive.F32 && Float.isFinite(Float.parseFloat(numeral));
      literal(
          new Literal.Fractional(
              single ? (double) Float.parseFloat(numeral) : Double.parseDouble(numeral), suffix));
    }
  }

  private int radix() {
    char first = charAt(at + 2);
    return switch (charAt(at) == '0' ? Character.toLowerCase(charAt(at + 1)) : ' ') {
      case 'x' -> isDigit(first, 16) ? 16 : 10;
      case 'b' -> isDigit(first, 2) ? 2 : 10;
      case 'r' -> RomanNumerals.digit(first) > 0 ? RomanNumerals.RADIX : 10;
      default -> 10;
    };
  }

  private static boolean isDigit(char c, int radix) {
    return c <= 'z' && Character.digit(c, radix) >= 0;
  }

  private void skipDigits(int radix) {
    while (isDigit(charAt(at), radix) || charAt(at) == '_') {
      at++;
    }
  }

  private boolean skipFractionAndExponent(int radix) {
    boolean point = charAt(at) == '.' && isDigit(charAt(at + 1), radix);
    if (point) {
      at++;
      skipDigits(radix);
    }
    int firstDigit = at + (charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1);
    if (Character.toLowerCase(charAt(at)) == (radix == 16 ? 'p' : 'e')
        && isDigit(charAt(firstDigit))) {
      at = firstDigit;
      skipDigits(10);
      return true;
    }
    if (point && radix == 16) {
      throw error("expected an exponent, such as `p0`, after this hexadecimal fraction");
    }
    return point;
  }

  private @Nullable Primitive suffix() {
    if ("iuf".indexOf(charAt(at)) < 0 || !isDigit(charAt(at + 1))) {
      return null;
    }
    int from = at;
    do {
      at++;
    } while (isDigit(charAt(at)));
    String name = text.substring(from, at);
    return Primitive.named(name).orElseThrow(() -> error("there is no type " + name));
  }

  /** Tells a character from the mark of a type parameter. */
  private boolean startsCharacter() {
    return charAt(at + 1) == '\\'
        || charAt(at + (Character.isHighSurrogate(charAt(at + 1)) ? 3 : 2)) == '\'';
  }

  private void string() {
    var decoded = new StringBuilder();
    at++;
    while (charAt(at) != '"') {
      if (at == text.length() || source.endsLine(at)) {
        throw error("expected `\"` to end this string on the same line");
      }
      decoded.appendCodePoint(character());
    }
    at++;
    add(Kind.STRING, decoded.toString(), null);
  }

  /** Reads one code point of a string or a character, which may be an escape. */
  private int character() {
    int code = text.codePointAt(at);
    at += Character.charCount(code);
    if (code != '\\') {
      return code;
    }
    int simple = "abfnrtv\\\"'".indexOf(charAt(at));
    if (simple >= 0) {
      at++;
      return "\007\b\f\n\r\t\013\\\"'".charAt(simple);
    }
    int radix = charAt(at) == 'x' ? 16 : charAt(at) == 'o' ? 8 : 10;
    at += radix == 10 ? 0 : 1;
    int from = at;
    int number = 0;
    while (isDigit(charAt(at), radix) && number <= Character.MAX_CODE_POINT) {
      number = number * radix + Character.digit(charAt(at++), radix);
    }
    if (at == from || number > Character.MAX_CODE_POINT) {
      throw error("expected one of `abfnrtv\\\"'`, or the number of a code point, after `\\`");
    }
    return number;
  }

  private void literal(Literal value) {
    add(Kind.LITERAL, text.substring(start, at), value);
  }

  private void add(Kind kind, String word, @Nullable Literal value) {
    tokens.add(new Token(kind, word, new Span(source, start, at), value, documentation));
  }

  private Rejection error(String message) {
    return new Rejection(
        Diagnostic.Kind.SYNTAX, new Span(source, start, Math.min(at, text.length())), message);
  }
}
