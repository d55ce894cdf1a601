package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Variable;
import dev.jera.scalar.Constant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constant plus multiples of variables, in whole numbers that do not wrap. */
record Linear(long constant, List<Term> terms) {
  /** Larger numbers are given up on, so that arithmetic on the rest cannot overflow. */
  private static final long LIMIT = 1L << 30;

  record Term(Variable variable, long factor) {}

  static Linear of(long constant) {
    return new Linear(constant, List.of());
  }

  static Linear of(Atom atom) {
    return switch (atom) {
      case Variable variable -> new Linear(0, List.of(new Term(variable, 1)));
      case Literal literal -> of(literal.value().bits());
    };
  }

  /** What the operation would give if it did not wrap, if that is linear. */
  static @Nullable Linear of(Operation operation) {
    Atom a = operation.operands().getFirst();
    Atom b = operation.operands().getLast();
    if (!operation.type().isInteger() || a.primitive().isFloat()) {
      return null;
    }
    return switch (operation.operator()) {
      case ADD -> of(a).plus(1, of(b));
      case SUBTRACT -> of(a).plus(-1, of(b));
      case NEGATE -> of(0).plus(-1, of(a));
      case MULTIPLY ->
          b instanceof Literal(Constant factor) ? of(0).plus(factor.bits(), of(a)) : null;
      case CONVERT -> of(a);
      default -> null;
    };
  }

  /** This plus a multiple of another, unless the numbers are too large. */
  @Nullable Linear plus(long factor, Linear other) {
    if (!isSmall(factor) || !isSmall() || !other.isSmall()) {
      return null;
    }
    var sum = new ArrayList<Term>(terms.size() + other.terms.size());
    for (Term term : terms) {
      long total = term.factor + factor * other.factor(term.variable);
      if (total != 0) {
        sum.add(new Term(term.variable, total));
      }
    }
    for (Term term : other.terms) {
      if (factor != 0 && factor(term.variable) == 0) {
        sum.add(new Term(term.variable, factor * term.factor));
      }
    }
    return new Linear(constant + factor * other.constant, sum);
  }

  /** With one of the terms' variable replaced. */
  @Nullable Linear substitute(Term term, @Nullable Linear value) {
    var rest = new ArrayList<>(terms);
    rest.remove(term);
    return value == null ? null : new Linear(constant, rest).plus(term.factor, value);
  }

  /** The term whose variable is bound last. */
  Term latest(Scopes scopes) {
    Term latest = terms.getFirst();
    for (Term term : terms) {
      latest = scopes.order(term.variable) > scopes.order(latest.variable) ? term : latest;
    }
    return latest;
  }

  private long factor(Variable variable) {
    for (Term term : terms) {
      if (term.variable.equals(variable)) {
        return term.factor;
      }
    }
    return 0;
  }

  private boolean isSmall() {
    for (Term term : terms) {
      if (!isSmall(term.factor)) {
        return false;
      }
    }
    return isSmall(constant);
  }

  private static boolean isSmall(long number) {
    return -LIMIT <= number && number <= LIMIT;
  }
}
