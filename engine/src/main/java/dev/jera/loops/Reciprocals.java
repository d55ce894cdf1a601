package dev.jera.loops;

import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.literal;
import static dev.jera.scalar.Primitive.I64;
import static dev.jera.scalar.Primitive.U64;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.scalar.Operator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Divides by multiplying, where a loop does not change a positive divisor. The reciprocal is left
 * for the {@link Hoister} to move out.
 *
 * <p>With {@code m = (2^64 - 1) / d}, the upper half of {@code a * m} is {@code a / d} or one less
 * for every unsigned {@code a}, so the sign of one difference corrects it, with no branch. A
 * negative dividend is complemented before and after if it rounds down, and negated if it rounds
 * towards zero. For a literal of at most 32 bits, {@code m + 1} is exact.
 */
final class Reciprocals extends Reasoner {
  /** What the innermost loop assigns, and nothing outside a loop. */
  private Set<Slot> varying = Set.of();

  private Reciprocals(Census census) {
    super(census);
  }

  /** Gives the very same procedure if it has no division. */
  static Procedure run(Procedure procedure) {
    return Usage.contains(procedure.body(), Reciprocals::isDivision)
        ? procedure.withBody(new Reciprocals(Census.of(procedure)).block(procedure.body()))
        : procedure;
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  public void code(Code code) {
    Set<Slot> outer = varying;
    if (code instanceof Code.Assign(Local target, Apply division) && suits(division)) {
      out.assign(target, convert(target.type(), multiplied(division)));
      facts.define(target, division);
    } else if (code instanceof Code.Launch || code instanceof Code.GridLaunch) {
      out.emit(code);
    } else {
      super.code(code);
    }
    varying = outer;
  }

  @Override
  protected void entering(Set<Slot> written) {
    varying = written;
  }

  private static boolean isDivision(Code code) {
    return code instanceof Code.Assign(Local _, Apply apply)
        && apply.operator().isPartial(apply.type());
  }

  /** Compilers already multiply for a signed literal. */
  private boolean suits(Apply division) {
    Term divisor = division.operands().getLast();
    boolean unsigned = division.type().isUnsigned();
    boolean fixed =
        divisor instanceof Local local
            ? !varying.isEmpty() && !varying.contains(local)
            : unsigned && divisor instanceof Term.Literal;
    return fixed
        && division.operator().isPartial(division.type())
        && (unsigned || facts.interval(divisor).isNatural());
  }

  private Term multiplied(Apply division) {
    Term dividend = out.let("dividend", division.operands().getFirst());
    Term divisor = out.let("divisor", convert(U64, division.operands().getLast()));
    boolean isQuotient = List.of(Operator.DIVIDE, Operator.QUOTIENT).contains(division.operator());
    if (division.type().bytes() <= Integer.BYTES && Parts.number(divisor).orElse(0) > 1) {
      Term wide = convert(U64, dividend);
      Term above = literal(U64, Long.divideUnsigned(-1, Parts.number(divisor).orElseThrow()) + 1);
      Term quotient = apply(Operator.MULTIPLY_HIGH, wide, above);
      return isQuotient ? quotient : Terms.subtract(wide, Terms.multiply(quotient, divisor));
    }
    boolean signed = division.type().isSigned() && !facts.interval(dividend).isNatural();
    Term sign =
        signed
            ? out.let(
                "sign",
                convert(U64, apply(Operator.SHIFT_RIGHT, convert(I64, dividend), literal(63))))
            : literal(U64, 0);
    boolean floors = List.of(Operator.DIVIDE, Operator.MODULO).contains(division.operator());
    UnaryOperator<Term> reflect =
        value ->
            !signed
                ? value
                : floors
                    ? apply(Operator.XOR, value, sign)
                    : Terms.subtract(apply(Operator.XOR, value, sign), sign);
    Term natural = out.let("natural", reflect.apply(convert(U64, dividend)));
    Term reciprocal =
        divisor instanceof Term.Literal(var value) && value.bits() != 0
            ? literal(U64, Long.divideUnsigned(-1, value.bits()))
            : out.local(
                "reciprocal",
                Terms.quotient(literal(U64, -1), Terms.max(divisor, literal(U64, 1))));
    Term estimate = out.local("estimate", apply(Operator.MULTIPLY_HIGH, natural, reciprocal));
    Term rest = out.local("rest", Terms.subtract(natural, Terms.multiply(estimate, divisor)));
    Term over = out.local("over", Terms.subtract(rest, divisor));
    // Only a divisor of 64 bits can be too large for the sign of the difference to tell.
    Term borrow =
        division.type() == U64
            ? apply(Operator.OR, over, apply(Operator.AND, divisor, apply(Operator.NOT, rest)))
            : over;
    Term exact =
        out.local(
            "exact", convert(U64, apply(Operator.SHIFT_RIGHT, convert(I64, borrow), literal(63))));
    if (isQuotient) {
      return reflect.apply(Terms.add(Terms.add(estimate, literal(U64, 1)), exact));
    }
    Term remainder = reflect.apply(Terms.add(over, apply(Operator.AND, divisor, exact)));
    return signed && floors ? Terms.add(remainder, apply(Operator.AND, divisor, sign)) : remainder;
  }
}
