package dev.jera.elaborate;

import dev.jera.core.Origin.Hint;
import dev.jera.diagnostic.Fault;
import dev.jera.syntax.Attribute;
import java.util.EnumSet;
import java.util.Set;

/** What the attributes around an expression ask of it, and of the functions that it calls. */
record Context(Checking checking, Set<Hint> hints) {
  static final Context DEFAULT = new Context(Checking.ALL, Set.of());

  /** Which checks are made. */
  enum Checking {
    ALL,
    ALL_BUT_ASSERTIONS,
    NONE
  }

  /** The context under an attribute, where a trusted one may give up memory safety. */
  Context under(Attribute attribute, boolean trusted) {
    return switch (attribute.name()) {
      case "unsafe" -> trusted ? new Context(Checking.NONE, hints) : withoutAssertions();
      case "sequential" -> new Context(checking, EnumSet.allOf(Hint.class));
      case "sequential_outer" -> with(Hint.SEQUENTIAL_OUTER);
      case "sequential_inner" -> with(Hint.SEQUENTIAL_INNER);
      case "flattening" ->
          attribute.toString().equals("flattening(only_outer)")
              ? with(Hint.SEQUENTIAL_INNER)
              : this;
      default -> this;
    };
  }

  Context withoutAssertions() {
    return checking == Checking.ALL ? new Context(Checking.ALL_BUT_ASSERTIONS, hints) : this;
  }

  /** The context in the body of a parallel construct. */
  Context nested() {
    return new Context(
        checking, hints.contains(Hint.SEQUENTIAL_INNER) ? EnumSet.allOf(Hint.class) : Set.of());
  }

  boolean checks(Fault.Kind kind) {
    return switch (checking) {
      case ALL -> true;
      case ALL_BUT_ASSERTIONS -> kind != Fault.Kind.ASSERTION;
      case NONE -> false;
    };
  }

  private Context with(Hint hint) {
    Set<Hint> more = EnumSet.of(hint);
    more.addAll(hints);
    return new Context(checking, more);
  }
}
