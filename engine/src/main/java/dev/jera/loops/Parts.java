package dev.jera.loops;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Term.Literal;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Questions about the form of a term. */
public final class Parts {
  /** Keeps sums of a few offsets far from overflow. */
  private static final long LARGEST_OFFSET = 1L << 40;

  private Parts() {}

  /** A term that is its base plus a small constant, with wrapping. */
  record Offset(Term base, long amount) {}

  static boolean all(Apply apply, Predicate<Term> test) {
    for (Term operand : apply.operands()) {
      if (!test.test(operand)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the test holds for the term and for its parts at every depth. */
  public static boolean everywhere(Term term, Predicate<Term> test) {
    return test.test(term)
        && switch (term) {
          case Apply apply -> all(apply, operand -> everywhere(operand, test));
          case Term.Load load -> everywhere(load.index(), test);
          case Local _, Literal _, Term.Query _ -> true;
        };
  }

  /** Whether the outermost operation is harmless wherever it is evaluated. */
  public static boolean isTotal(Term term) {
    return term instanceof Apply apply
        ? !apply.operator().isPartial(apply.type()) || isPositive(apply.operands().getLast())
        : !(term instanceof Term.Load);
  }

  /** The bits of an integer or {@code bool} literal. */
  static OptionalLong number(Term term) {
    return term instanceof Literal(Constant value) && !value.type().isFloat()
        ? OptionalLong.of(value.bits())
        : OptionalLong.empty();
  }

  static boolean is(Term term, long value) {
    return number(term).equals(OptionalLong.of(value));
  }

  static Optional<Offset> offset(Term term) {
    if (!(term instanceof Apply apply) || !apply.type().isInteger()) {
      return Optional.empty();
    }
    Term left = apply.operands().getFirst();
    Term right = apply.operands().getLast();
    return switch (apply.operator()) {
      case ADD -> offset(left, right, 1).or(() -> offset(right, left, 1));
      case SUBTRACT -> offset(left, right, -1);
      default -> Optional.empty();
    };
  }

  /** The {@code i64} that the term converts to an {@code i32}. */
  static Optional<Term> narrowed(Term term) {
    return term instanceof Apply apply
            && apply.operator() == Operator.CONVERT
            && apply.type() == Primitive.I32
            && apply.operands().getFirst().type() == Primitive.I64
        ? Optional.of(apply.operands().getFirst())
        : Optional.empty();
  }

  private static Optional<Offset> offset(Term base, Term amount, int sign) {
    long value = number(amount).orElse(Long.MAX_VALUE);
    return value > -LARGEST_OFFSET && value < LARGEST_OFFSET
        ? Optional.of(new Offset(base, sign * value))
        : Optional.empty();
  }

  private static boolean isPositive(Term term) {
    return term instanceof Apply apply
        ? apply.operator() == Operator.MAX && isPositive(apply.operands().getLast())
        : number(term).orElse(0) > 0;
  }
}
