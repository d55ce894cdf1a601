package dev.jera.diagnostic;

/** The characters of a source from {@code start} up to, but not including, {@code end}. */
public record Span(Source source, int start, int end) {
  /** The place of code that the compiler made up. */
  public static final Span NONE = new Span(new Source("<generated>", ""), 0, 0);

  public int line() {
    return source.line(start);
  }

  public int column() {
    return source.column(start);
  }

  /** The span from the start of this one to the end of a later one. */
  public Span to(Span last) {
    return new Span(source, start, last.end);
  }

  @Override
  public String toString() {
    return source.name() + ":" + line() + ":" + column();
  }
}
