package dev.jera.optimise.simplify;

import static dev.jera.optimise.analysis.Statements.is;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.LESS_OR_EQUAL;
import static dev.jera.scalar.Operator.NOT;
import static dev.jera.scalar.Operator.NOT_EQUAL;
import static dev.jera.scalar.Operator.OR;
import static dev.jera.scalar.Operator.SELECT;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Equations on truth values, comparisons and choices. */
record LogicRules(Scalars scalars) {
  @Nullable Atom connect(Operator operator, Atom a, Atom b) {
    return switch (operator) {
      case NOT -> negation(a);
      case AND -> is(b, 0) ? b : is(b, 1) || a.equals(b) ? a : null;
      case OR -> is(b, 1) ? b : is(b, 0) || a.equals(b) ? a : null;
      case XOR -> is(b, 0) ? a : is(b, 1) ? scalars.not(a) : null;
      default -> null;
    };
  }

  /** {@code !(a < b)} is {@code b <= a}, except that a NaN makes both false. */
  private @Nullable Atom negation(Atom condition) {
    if (!(scalars.scopes.definition(condition) instanceof Operation inner)) {
      return null;
    }
    Atom a = inner.operands().getFirst();
    Atom b = inner.operands().getLast();
    boolean ordered = !a.primitive().isFloat();
    return switch (inner.operator()) {
      case NOT -> a;
      case EQUAL -> scalars.apply(NOT_EQUAL, a, b);
      case NOT_EQUAL -> scalars.apply(EQUAL, a, b);
      case LESS -> ordered ? scalars.apply(LESS_OR_EQUAL, b, a) : null;
      case LESS_OR_EQUAL -> ordered ? scalars.apply(LESS, b, a) : null;
      default -> null;
    };
  }

  @Nullable Atom compare(Operator operator, Atom a, Atom b) {
    if (a.primitive().isFloat()) {
      return null;
    }
    if (a.equals(b)) {
      return Atom.of(operator == EQUAL || operator == LESS_OR_EQUAL);
    }
    Atom decided = decide(operator, a, b);
    return decided == null ? compareChoice(operator, a, b) : decided;
  }

  private @Nullable Atom decide(Operator operator, Atom a, Atom b) {
    Facts facts = scalars.facts;
    if (operator == EQUAL || operator == NOT_EQUAL) {
      if (b instanceof Literal && b.primitive() == Primitive.BOOL) {
        return is(b, 1) == (operator == EQUAL) ? a : scalars.not(a);
      }
      if (facts.proves(a, 1, b) || facts.proves(b, 1, a)) {
        return Atom.of(operator == NOT_EQUAL);
      }
      Interval held = facts.interval(a);
      return held.low() == held.high() && held.equals(facts.interval(b))
          ? Atom.of(operator == EQUAL)
          : null;
    }
    int gap = operator == LESS ? 1 : 0;
    return facts.proves(a, gap, b)
        ? Atom.of(true)
        : facts.proves(b, 1 - gap, a) ? Atom.of(false) : null;
  }

  /** {@code (if c then 1 else 2) == 1} is {@code c}, which undoes the tags of sum types. */
  private @Nullable Atom compareChoice(Operator operator, Atom a, Atom b) {
    if (!(b instanceof Literal)) {
      return null;
    }
    List<Atom> choice = scalars.scopes.operands(SELECT, a);
    List<Atom> converted = scalars.scopes.operands(Operator.CONVERT, a);
    if (!converted.isEmpty() && converted.getFirst().primitive() == Primitive.BOOL) {
      choice = List.of(converted.getFirst(), Atom.of(a.primitive(), 1), Atom.of(a.primitive(), 0));
    }
    if (choice.isEmpty()
        || !(choice.get(1) instanceof Literal && choice.get(2) instanceof Literal)) {
      return null;
    }
    return scalars.apply(
        SELECT,
        choice.getFirst(),
        scalars.apply(operator, choice.get(1), b),
        scalars.apply(operator, choice.get(2), b));
  }

  @Nullable Atom select(Atom condition, Atom then, Atom otherwise) {
    if (condition instanceof Literal || then.equals(otherwise)) {
      return is(condition, 0) ? otherwise : then;
    }
    List<Atom> negated = scalars.scopes.operands(NOT, condition);
    if (!negated.isEmpty()) {
      return scalars.apply(SELECT, negated.getFirst(), otherwise, then);
    }
    if (then.primitive() == Primitive.BOOL) {
      return selectTruth(condition, then, otherwise);
    }
    if (then.primitive().isInteger() && is(then, 1) && is(otherwise, 0)) {
      return scalars.convert(then.primitive(), condition);
    }
    return then.primitive().isInteger() ? extremum(condition, then, otherwise) : null;
  }

  /** What is left of {@code &&} and {@code ||}. */
  private @Nullable Atom selectTruth(Atom condition, Atom then, Atom otherwise) {
    if (is(otherwise, 0) || is(then, 1)) {
      return is(otherwise, 0)
          ? scalars.apply(AND, condition, then)
          : scalars.apply(OR, condition, otherwise);
    }
    if (is(otherwise, 1) || is(then, 0)) {
      return is(otherwise, 1)
          ? scalars.apply(OR, scalars.not(condition), then)
          : scalars.apply(AND, scalars.not(condition), otherwise);
    }
    return null;
  }

  /** {@code if a < b then a else b} is the minimum of two integers. */
  private @Nullable Atom extremum(Atom condition, Atom then, Atom otherwise) {
    List<Atom> compared =
        Lists.concat(
            scalars.scopes.operands(LESS, condition),
            scalars.scopes.operands(LESS_OR_EQUAL, condition));
    if (compared.equals(List.of(then, otherwise))) {
      return scalars.apply(Operator.MIN, then, otherwise);
    }
    return compared.equals(List.of(otherwise, then))
        ? scalars.apply(Operator.MAX, then, otherwise)
        : null;
  }
}
