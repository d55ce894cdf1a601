package dev.jera.diagnostic;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The text of one file, under the name that messages give it. Compared by identity. */
public final class Source {
  /** The most characters that are parsed. */
  public static final int LONGEST = 1 << 24;

  private final String name;
  private final String text;
  private final boolean builtIn;
  private final int[] lineStarts;

  public Source(String name, String text) {
    this(name, text, false);
  }

  /** A file of the prelude, which is trusted, and whose failures are reported at their callers. */
  public static Source builtIn(String name, String text) {
    return new Source(name, text, true);
  }

  private Source(String name, String text, boolean builtIn) {
    this.builtIn = builtIn;
    this.name = name;
    this.text = text;
    this.lineStarts =
        IntStream.rangeClosed(0, text.length()).filter(at -> at == 0 || endsLine(at - 1)).toArray();
  }

  public String name() {
    return name;
  }

  public boolean isBuiltIn() {
    return builtIn;
  }

  public String text() {
    return text;
  }

  /** Whether the character is a line feed, or a carriage return that stands for one. */
  public boolean endsLine(int offset) {
    char c = text.charAt(offset);
    return c == '\n' || (c == '\r' && !text.startsWith("\n", offset + 1));
  }

  /** The line that holds an offset, counted from 1. */
  public int line(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The column of an offset in code points, counted from 1. */
  public int column(int offset) {
    return text.codePointCount(lineStarts[line(offset) - 1], offset) + 1;
  }

  /** A line's text, without its line ending. */
  public String lineText(int line) {
    int end = line < lineStarts.length ? lineStarts[line] : text.length();
    return text.substring(lineStarts[line - 1], end).stripTrailing();
  }
}
