package dev.jera.diagnostic;

/**
 * What to report when a run-time check fails.
 *
 * @param template the message, with {@code {}} for each of the check's {@code i64} values in turn
 */
public record Fault(Kind kind, Span span, String template) {
  /** What was checked. */
  public enum Kind {
    INDEX,
    DIVISION,
    SIZE,
    ASSERTION,
    ARGUMENT
  }

  public String message(long... values) {
    var message = new StringBuilder();
    int from = 0;
    for (long value : values) {
      int hole = template.indexOf("{}", from);
      message.append(template, from, hole).append(value);
      from = hole + 2;
    }
    return message.append(template, from, template.length()).toString();
  }
}
