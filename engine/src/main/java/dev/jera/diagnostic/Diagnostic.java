package dev.jera.diagnostic;

import java.util.List;
import java.util.stream.Stream;

/** An error or a warning about a place in a program. */
public record Diagnostic(Kind kind, Span span, String message, List<Note> notes) {
  /** Of a longer line, a message shows this much around the place. */
  private static final int WIDEST_LINE = 120;

  /** The rule that the program breaks, or that it only draws a warning. */
  public enum Kind {
    SYNTAX,
    IMPORT,
    NAME,
    TYPE,
    SIZE,
    MODULE,
    PATTERN,
    CONSUMPTION,
    DIFFERENTIATION,
    LIMIT,
    /** A check that failed at run time. */
    CHECK,
    WARNING
  }

  /** A second place that is involved or, at {@link Span#NONE}, a suggestion. */
  public record Note(Span span, String message) {}

  public Diagnostic(Kind kind, Span span, String message) {
    this(kind, span, message, List.of());
  }

  public Diagnostic note(Span place, String text) {
    return new Diagnostic(
        kind,
        span,
        message,
        Stream.concat(notes.stream(), Stream.of(new Note(place, text))).toList());
  }

  public Diagnostic hint(String text) {
    return note(Span.NONE, text);
  }

  /** The message as a user reads it: each place with its line of source and a caret. */
  public String render() {
    var out = new StringBuilder();
    render(out, span, kind == Kind.WARNING ? "warning" : "error", message);
    for (Note note : notes) {
      render(out, note.span(), note.span().equals(Span.NONE) ? "hint" : "note", note.message());
    }
    return out.toString().stripTrailing();
  }

  private static void render(StringBuilder out, Span span, String label, String message) {
    if (span.equals(Span.NONE)) {
      out.append(label).append(": ").append(message).append('\n');
      return;
    }
    String line = span.source().lineText(span.line()).replace('\t', ' ');
    int indent = span.column() - 1;
    if (line.length() > WIDEST_LINE) {
      int from = Math.clamp(indent - WIDEST_LINE / 2, 0, line.length() - WIDEST_LINE);
      int to = from + WIDEST_LINE;
      String before = from > 0 ? "..." : "";
      line = before + line.substring(from, to) + (to < line.length() ? "..." : "");
      indent += before.length() - from;
    }
    int width = Math.max(1, Math.min(span.end() - span.start(), line.length() - indent));
    out.append(span).append(": ").append(label).append(": ").append(message).append('\n');
    out.append("  ").append(line).append('\n');
    out.append("  ").repeat(' ', indent).repeat('^', width).append('\n');
  }
}
