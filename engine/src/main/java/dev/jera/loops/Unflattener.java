package dev.jera.loops;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Usage;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns an innermost loop that divides its index by a fixed width into a loop over rows and one
 * over columns. The quotient is then fixed in the inner loop, and the remainder is its index. Rows
 * that are too short to pay for a loop of their own keep the original.
 */
final class Unflattener extends CodeRewriter {
  private static final long NARROWEST = 8;
  private static final int MOST_STATEMENTS = 500;

  private final Census census;

  /** The width that an index is divided by, and whether that gives its row or its column. */
  private record Division(Term width, boolean givesRow) {}

  private Unflattener(Census census) {
    this.census = census;
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Unflattener(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.For loop && Nests.isLeaf(loop.body())) {
      width(loop).ifPresentOrElse(width -> unflatten(loop, width), () -> out.emit(loop));
    } else {
      super.code(code);
    }
  }

  private Optional<Term> width(Code.For loop) {
    if (Nests.turns(loop) <= Nests.SHORT || Usage.statements(loop.body()) > MOST_STATEMENTS) {
      return Optional.empty();
    }
    Set<Slot> varying = Usage.of(List.of(loop)).written();
    return loop.body().stream()
        .flatMap(
            code ->
                code instanceof Code.Assign assign
                    ? division(assign.value(), loop).stream()
                    : Optional.<Division>empty().stream())
        .map(Division::width)
        .filter(
            width ->
                width instanceof Local local
                    ? !varying.contains(local)
                    : Parts.number(width).orElse(0) >= NARROWEST)
        .findFirst();
  }

  private void unflatten(Code.For loop, Term divisor) {
    Term from = out.local("from", loop.from());
    Term to = out.local("to", loop.to());
    Term width = out.let("width", convert(Primitive.I64, divisor));
    Term fits =
        divisor.type() == Primitive.I64 ? TRUE : lessOrEqual(to, literal(Integer.MAX_VALUE));
    Term runs = and(lessOrEqual(ZERO, from), less(from, to));
    out.branch(
        and(and(lessOrEqual(literal(NARROWEST), width), fits), runs),
        () -> {
          Term first = out.local("first", quotient(from, width));
          Term end = out.local("end", add(quotient(subtract(to, ONE), width), ONE));
          out.repeat(first, end, row -> out.emit(columns(loop, row, divisor, from, to)));
        },
        () -> out.emit(Copier.copy(census, loop)));
  }

  private Code.For columns(Code.For loop, Local row, Term divisor, Term from, Term to) {
    Term width = convert(Primitive.I64, divisor);
    var column = new Local("column", Primitive.I64);
    Term base = out.local("base", multiply(row, width));
    Term start = out.local("start", max(subtract(from, base), ZERO));
    Term end = out.local("end", min(subtract(to, base), width));
    var rewriter =
        new CodeRewriter() {
          @Override
          public Term term(Term term) {
            return division(term, loop)
                .filter(division -> division.width().equals(divisor))
                .<Term>map(division -> convert(term.type(), division.givesRow() ? row : column))
                .orElseGet(() -> super.term(term));
          }
        };
    List<Code> body =
        Lists.concat(
            List.of(new Code.Assign(loop.index(), add(base, column))), rewriter.block(loop.body()));
    return new Code.For(column, start, end, loop.independent(), loop.scratch(), body);
  }

  /** Whether a term is the loop's index, or that as an {@code i32}. */
  private boolean isIndex(Term term, Code.For loop) {
    return term.equals(loop.index())
        || (term instanceof Local local
            && census.isSingle(local)
            && loop.body()
                .getFirst()
                .equals(new Code.Assign(local, convert(Primitive.I32, loop.index()))));
  }

  /** Powers of two have already become shifts and masks. */
  private Optional<Division> division(Term term, Code.For loop) {
    if (!(term instanceof Apply(Operator operator, Primitive _, List<Term> operands))
        || !isIndex(operands.getFirst(), loop)) {
      return Optional.empty();
    }
    Term by = operands.getLast();
    long number = Parts.number(by).orElse(-1);
    return switch (operator) {
      case DIVIDE, QUOTIENT -> Optional.of(new Division(by, true));
      case MODULO, REMAINDER -> Optional.of(new Division(by, false));
      case SHIFT_RIGHT ->
          Optional.of(new Division(literal(by.type(), 1L << number), true))
              .filter(_ -> number > 0 && number < Integer.SIZE - 1);
      case AND ->
          Optional.of(new Division(literal(by.type(), number + 1), false))
              .filter(
                  _ -> number > 0 && number < Integer.MAX_VALUE && Long.bitCount(number + 1) == 1);
      default -> Optional.empty();
    };
  }
}
