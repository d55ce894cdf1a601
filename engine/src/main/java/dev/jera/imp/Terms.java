package dev.jera.imp;

import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes terms, leaving out integer arithmetic that does nothing. */
public final class Terms {
  public static final Term ZERO = literal(0);
  public static final Term ONE = literal(1);
  public static final Term TRUE = new Term.Literal(Constant.TRUE);
  public static final Term FALSE = new Term.Literal(Constant.FALSE);

  private Terms() {}

  /** An {@code i64}. */
  public static Term literal(long value) {
    return literal(Primitive.I64, value);
  }

  public static Term literal(Primitive type, long value) {
    return new Term.Literal(Constant.ofNumber(type, value));
  }

  public static Term apply(Operator operator, Term... operands) {
    return fold(operator, operator.resultType(operands[operator.typedOperand()].type()), operands);
  }

  public static Term convert(Primitive type, Term value) {
    return value.type() == type ? value : fold(Operator.CONVERT, type, value);
  }

  public static Term add(Term a, Term b) {
    return is(a, 0) ? b : is(b, 0) ? a : apply(Operator.ADD, a, b);
  }

  public static Term subtract(Term a, Term b) {
    return is(b, 0) ? a : apply(Operator.SUBTRACT, a, b);
  }

  public static Term multiply(Term a, Term b) {
    return is(a, 1) || is(b, 0) ? b : is(b, 1) || is(a, 0) ? a : apply(Operator.MULTIPLY, a, b);
  }

  public static Term product(List<Term> factors) {
    return factors.stream().reduce(ONE, Terms::multiply);
  }

  public static Term quotient(Term a, Term b) {
    return is(b, 1) ? a : apply(Operator.QUOTIENT, a, b);
  }

  public static Term remainder(Term a, Term b) {
    return is(b, 1) ? literal(a.type(), 0) : apply(Operator.REMAINDER, a, b);
  }

  /** The quotient, rounded up, of a number that is not negative by a positive one. */
  public static Term divideUp(Term a, Term b) {
    return quotient(add(a, subtract(b, literal(b.type(), 1))), b);
  }

  public static Term min(Term a, Term b) {
    return apply(Operator.MIN, a, b);
  }

  public static Term max(Term a, Term b) {
    return apply(Operator.MAX, a, b);
  }

  public static Term equal(Term a, Term b) {
    return apply(Operator.EQUAL, a, b);
  }

  public static Term less(Term a, Term b) {
    return apply(Operator.LESS, a, b);
  }

  public static Term lessOrEqual(Term a, Term b) {
    return apply(Operator.LESS_OR_EQUAL, a, b);
  }

  public static Term not(Term a) {
    return apply(Operator.NOT, a);
  }

  public static Term and(Term a, Term b) {
    return is(a, 1) || is(b, 0) ? b : is(b, 1) || is(a, 0) ? a : apply(Operator.AND, a, b);
  }

  public static Term or(Term a, Term b) {
    return is(a, 0) || is(b, 1) ? b : is(b, 0) || is(a, 1) ? a : apply(Operator.OR, a, b);
  }

  public static Term select(Term condition, Term then, Term otherwise) {
    if (condition instanceof Term.Literal || then.equals(otherwise)) {
      return is(condition, 1) ? then : otherwise;
    }
    return apply(Operator.SELECT, condition, then, otherwise);
  }

  /** Visits a term and all its parts, parts first. */
  public static void walk(Term term, Consumer<Term> visit) {
    switch (term) {
      case Term.Apply apply -> apply.operands().forEach(operand -> walk(operand, visit));
      case Term.Load load -> walk(load.index(), visit);
      case Local _, Term.Literal _, Term.Query _ -> {}
    }
    visit.accept(term);
  }

  private static boolean is(Term term, long value) {
    return term instanceof Term.Literal(Constant constant)
        && !constant.type().isFloat()
        && constant.bits() == value;
  }

  private static Term fold(Operator operator, Primitive type, Term... operands) {
    List<Constant> known = new ArrayList<>();
    for (Term operand : operands) {
      if (operand instanceof Term.Literal(Constant value) && !value.type().isFloat()) {
        known.add(value);
      }
    }
    return known.size() < operands.length
            || (operator.isPartial(type) && known.getLast().bits() <= 0)
        ? new Term.Apply(operator, type, List.of(operands))
        : new Term.Literal(Arithmetic.apply(operator, type, known));
  }
}
