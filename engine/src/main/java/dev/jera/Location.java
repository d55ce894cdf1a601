package dev.jera;

import dev.jera.diagnostic.Span;
import java.io.Serializable;

/** A place in a program. Lines and columns count from 1. */
public record Location(String file, int line, int column) implements Serializable {
  static Location of(Span span) {
    return new Location(span.source().name(), span.line(), span.column());
  }

  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
