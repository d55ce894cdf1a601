package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Why two types cannot be made equal. Whoever asked turns it into a diagnostic. */
final class Mismatch extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Kind kind;
  private final transient List<Diagnostic.Note> notes = new ArrayList<>();

  /** The reason may be empty, when the two types say it all. */
  Mismatch(Kind kind, String reason) {
    super(reason, null, false, false);
    this.kind = kind;
  }

  Mismatch note(Span span, String text) {
    notes.add(new Diagnostic.Note(span, text));
    return this;
  }

  Mismatch hint(String text) {
    return note(Span.NONE, text);
  }

  /** Says where the names in two sizes come from, if they are not written or look alike. */
  Mismatch explain(Term left, Term right) {
    for (Symbol one : FreeSymbols.of(left)) {
      for (Symbol other : FreeSymbols.of(right)) {
        if (!one.equals(other) && one.name().equals(other.name())) {
          note(one.span(), "one `" + one + "` is bound here")
              .note(other.span(), "and the other here");
        }
      }
    }
    return explain(left).explain(right);
  }

  /** Says where each size that nobody wrote comes from. */
  Mismatch explain(Term size) {
    for (Symbol symbol : FreeSymbols.of(size)) {
      if (symbol instanceof Binder.UnknownSize unknown) {
        note(unknown.span(), "`" + unknown + "` is " + unknown.origin);
      } else if (symbol instanceof Binder.SizeVariable variable) {
        note(variable.span(), "`" + variable + "` is " + variable.origin);
      }
    }
    return this;
  }

  /** The error, for a {@code subject} at a span whose type is not the expected one. */
  Rejection reject(Span span, String subject, Type expected, Type actual) {
    String wanted = TypePrinter.quote(expected);
    String found = TypePrinter.quote(actual);
    String headline = subject + " should be " + wanted + ", but is " + found;
    if (isUndecided(expected) || isUndecided(actual)) {
      headline = subject + " cannot be " + (isUndecided(expected) ? found : wanted);
    }
    boolean repeats =
        List.of(found + " is not " + wanted, wanted + " is not " + found).contains(getMessage());
    return repeats
        ? new Rejection(new Diagnostic(kind, span, headline, List.copyOf(notes)))
        : reject(span, headline);
  }

  private static boolean isUndecided(Type type) {
    return Types.unsolved(type) != null && Types.shape(type) == null;
  }

  /** The error, under a headline that says what was being checked. */
  Rejection reject(Span span, String headline) {
    String reason = Objects.requireNonNull(getMessage());
    String separator = headline.isEmpty() || reason.isEmpty() ? "" : ": ";
    return new Rejection(
        new Diagnostic(kind, span, headline + separator + reason, List.copyOf(notes)));
  }
}
