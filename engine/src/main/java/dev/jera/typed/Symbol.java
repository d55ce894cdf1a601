package dev.jera.typed;

import dev.jera.diagnostic.Span;

/** What a binder binds: a value, a size or a type. Compared by identity; the name is for people. */
public class Symbol {
  /** Where the meaning of a symbol is found. */
  public enum Kind {
    /** Bound inside a definition. */
    LOCAL,
    /** Declared in a file or a module. */
    GLOBAL,
    /** A member of {@code intrinsics}, such as {@code +}, which its name identifies. */
    INTRINSIC
  }

  private final String name;
  private final Kind kind;
  private final Span span;

  public Symbol(String name, Kind kind, Span span) {
    this.name = name;
    this.kind = kind;
    this.span = span;
  }

  public final String name() {
    return name;
  }

  public final Kind kind() {
    return kind;
  }

  /** Where it is bound. */
  public final Span span() {
    return span;
  }

  @Override
  public final String toString() {
    return name;
  }
}
