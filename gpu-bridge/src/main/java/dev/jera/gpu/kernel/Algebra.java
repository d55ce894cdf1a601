package dev.jera.gpu.kernel;

import static dev.jera.scalar.Primitive.I32;
import static dev.jera.scalar.Primitive.I64;
import static dev.jera.scalar.Primitive.U32;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Scalar operations during partial evaluation. An {@code i64} is kept as a {@link Linear} sum and
 * computed only where a step needs it, in 32 bits if it fits.
 */
final class Algebra {
  private static final long WIDEST_ACCESS = 16;

  private final Knowledge known;
  private final Consumer<Step> emit;

  Algebra(Knowledge known, Consumer<Step> emit) {
    this.known = known;
    this.emit = emit;
  }

  /** An operand that a step may use for the term. */
  Term operand(Term term) {
    Term settled = known.settle(term);
    return settled.type() == I64 ? as(I64, settled) : settled;
  }

  /** An operand for an {@code i64}, wrapped to another integer type. */
  Term as(Primitive type, Term integer) {
    Linear sum = known.form(integer);
    if (type == I64 && sum.parts().size() > 1 && known.range(sum).fits(I32)) {
      return cast(I64, as(I32, integer));
    }
    Term total = null;
    for (Linear.Part part : sum.parts()) {
      Term term = cast(type, part.atom());
      if (part.factor() != 1) {
        term = compute(Operator.MULTIPLY, type, term, Terms.literal(type, part.factor()));
      }
      total = total == null ? term : compute(Operator.ADD, type, total, term);
    }
    Term constant = Terms.literal(type, sum.constant());
    return total == null
        ? constant
        : sum.constant() == 0 ? total : compute(Operator.ADD, type, total, constant);
  }

  /** The constant stays apart, so that neighbouring elements share one register. */
  Address address(Pointer pointer, Term index) {
    Linear whole = known.form(known.settle(index));
    long offset = Math.abs(whole.constant() >> 1) < 1 << 24 ? whole.constant() : 0;
    Linear sum = whole.plus(-offset);
    Primitive type = known.range(sum).fits(I32) ? I32 : I64;
    long alignment = Long.lowestOneBit(sum.commonDivisor(WIDEST_ACCESS) | sum.constant());
    return new Address(pointer, as(type, known.name(sum)), offset, alignment);
  }

  Term convert(Primitive type, Term value) {
    return apply(Operator.CONVERT, type, List.of(value));
  }

  Term apply(Operator operator, Term... operands) {
    return apply(
        operator, operator.resultType(operands[operator.typedOperand()].type()), List.of(operands));
  }

  Term apply(Operator operator, Primitive type, List<Term> given) {
    List<Term> operands = Lists.map(given, known::settle);
    Term a = operands.getFirst();
    Term b = operands.getLast();
    if (operands.stream().allMatch(Term.Literal.class::isInstance)) {
      List<Constant> values = Lists.map(operands, (Term term) -> ((Term.Literal) term).value());
      boolean undefined = operator.isPartial(type) && values.getLast().bits() == 0;
      return undefined ? a : new Term.Literal(Arithmetic.apply(operator, type, values));
    }
    Term simpler =
        switch (operator) {
          case SELECT -> select(a, operands.get(1), b);
          case CONVERT -> conversion(type, a);
          case DIVIDE, MODULO, QUOTIENT, REMAINDER ->
              type.isFloat() ? null : new Divisions(this, known).apply(operator, a, b);
          case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, MIN, MAX -> comparison(operator, a, b);
          case AND, OR -> type == Primitive.BOOL ? logic(operator, a, b) : null;
          default -> type == I64 ? linear(operator, a, b) : null;
        };
    return simpler != null ? simpler : residual(operator, type, operands);
  }

  private @Nullable Term select(Term condition, Term then, Term otherwise) {
    if (condition instanceof Term.Literal || then.equals(otherwise)) {
      return condition.equals(Terms.TRUE) ? then : otherwise;
    }
    return null;
  }

  private @Nullable Term conversion(Primitive type, Term value) {
    if (value.type() == type) {
      return value;
    }
    if (type == I64 && value.type().isInteger()) {
      return known.name(known.form(value));
    }
    if (value.type() == I64 && (type == I32 || type == U32)) {
      Term narrow = as(type, value);
      known.bound(narrow, Range.of(Operator.CONVERT, type, List.of(known.range(value))));
      return narrow;
    }
    return null;
  }

  private static @Nullable Term logic(Operator operator, Term a, Term b) {
    Term identity = operator == Operator.AND ? Terms.TRUE : Terms.FALSE;
    if (a instanceof Term.Literal) {
      return a.equals(identity) ? b : a;
    }
    return b instanceof Term.Literal ? logic(operator, b, a) : null;
  }

  private @Nullable Term comparison(Operator operator, Term a, Term b) {
    Range sign = known.comparison(a, b);
    boolean same = sign.equals(Range.exactly(0));
    return switch (operator) {
      case EQUAL -> either(same, Terms.TRUE, !sign.contains(0), Terms.FALSE);
      case NOT_EQUAL -> either(same, Terms.FALSE, !sign.contains(0), Terms.TRUE);
      case LESS -> either(sign.high() < 0, Terms.TRUE, sign.low() >= 0, Terms.FALSE);
      case LESS_OR_EQUAL -> either(sign.high() <= 0, Terms.TRUE, sign.low() > 0, Terms.FALSE);
      case MIN -> either(sign.high() <= 0, a, sign.low() >= 0, b);
      default -> either(sign.high() <= 0, b, sign.low() >= 0, a);
    };
  }

  private static @Nullable Term either(boolean first, Term a, boolean second, Term b) {
    return first ? a : second ? b : null;
  }

  private @Nullable Term linear(Operator operator, Term a, Term b) {
    return switch (operator) {
      case ADD -> known.name(known.form(a).plus(known.form(b)));
      case SUBTRACT -> known.name(known.form(a).minus(known.form(b)));
      case NEGATE -> known.name(known.form(a).times(-1));
      case MULTIPLY ->
          b instanceof Term.Literal(Constant factor)
              ? known.name(known.form(a).times(factor.bits()))
              : a instanceof Term.Literal ? linear(operator, b, a) : null;
      case SHIFT_LEFT ->
          b instanceof Term.Literal(Constant count)
              ? known.name(known.form(a).times(1L << count.bits()))
              : null;
      default -> null;
    };
  }

  /** Leaves the operation to the device. */
  private Term residual(Operator operator, Primitive type, List<Term> operands) {
    List<Range> ranges = Lists.map(operands, known::range);
    Range range = Range.of(operator, type, ranges);
    Primitive working = operands.get(operator.typedOperand()).type();
    Primitive width = working == I64 ? width(operator, type == I64 ? range : null, ranges) : I64;
    List<Term> ready = Lists.map(operands, term -> term.type() == I64 ? as(width, term) : term);
    Local result = compute(operator, type == I64 ? width : type, ready.toArray(Term[]::new));
    known.bound(result, range);
    if (type == Primitive.BOOL) {
      known.define(result, new Term.Apply(operator, type, operands));
    }
    return type == I64 ? known.name(known.form(result)) : result;
  }

  /** The narrowest type in which an operation on {@code i64} gives the same. */
  private static Primitive width(Operator operator, @Nullable Range result, List<Range> operands) {
    boolean resultFits = result == null || result.fits(I32);
    boolean fits = resultFits && operands.stream().allMatch(range -> range.fits(I32));
    return switch (operator) {
      case QUOTIENT, REMAINDER -> operands.stream().allMatch(range -> range.fits(U32)) ? U32 : I64;
      case MULTIPLY, AND, OR, XOR, SELECT -> resultFits ? I32 : I64;
      case SHIFT_RIGHT -> fits && operands.getLast().within(new Range(0, 31)) ? I32 : I64;
      case MIN, MAX, ABS, EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, CONVERT -> fits ? I32 : I64;
      default -> I64;
    };
  }

  private Term cast(Primitive type, Term value) {
    return value.type() == type ? value : compute(Operator.CONVERT, type, value);
  }

  private Local compute(Operator operator, Primitive type, Term... operands) {
    var computation = new Term.Apply(operator, type, List.of(operands));
    return known.reuse(
        computation,
        () -> {
          var result = new Local("t", type);
          emit.accept(new Step.Assign(result, computation));
          return result;
        });
  }
}
