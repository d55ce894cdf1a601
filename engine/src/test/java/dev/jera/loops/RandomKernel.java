package dev.jera.loops;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.literal;
import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.DIVIDE;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.LESS_OR_EQUAL;
import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.MIN;
import static dev.jera.scalar.Operator.MODULO;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.NOT;
import static dev.jera.scalar.Operator.NOT_EQUAL;
import static dev.jera.scalar.Operator.OR;
import static dev.jera.scalar.Operator.QUOTIENT;
import static dev.jera.scalar.Operator.REMAINDER;
import static dev.jera.scalar.Operator.SELECT;
import static dev.jera.scalar.Operator.SHIFT_RIGHT;
import static dev.jera.scalar.Operator.SUBTRACT;
import static dev.jera.scalar.Operator.XOR;

import dev.jera.imp.Code;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Random;

/** Kernels that are full of what the passes look for, and of near misses. */
final class RandomKernel extends Sketch {
  private static final List<Operator> ARITHMETIC =
      List.of(
          ADD,
          ADD,
          SUBTRACT,
          MULTIPLY,
          MIN,
          MAX,
          DIVIDE,
          MODULO,
          QUOTIENT,
          REMAINDER,
          AND,
          XOR,
          SHIFT_RIGHT);

  private final Random random;

  RandomKernel(long seed) {
    this.random = new Random(seed);
  }

  Code.Launch kernel() {
    return kernel(i -> value(List.of(i), 4));
  }

  private Term value(List<Term> indices, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 10)) {
      case 0 -> index(indices, 2);
      case 1 -> read(index(indices, 2), length);
      case 2, 3 -> apply(ADD, value(indices, depth - 1), value(indices, depth - 1));
      case 4 -> apply(pick(ARITHMETIC), value(indices, depth - 1), atom(indices));
      case 5 -> branch(indices, depth);
      case 6 -> apply(SELECT, condition(indices, 2), value(indices, depth - 1), atom(indices));
      case 7 -> fold(indices, depth);
      case 8 -> carry(indices, depth);
      default -> narrow(value(indices, depth - 1), atom(indices), pick(ARITHMETIC));
    };
  }

  private Term index(List<Term> indices, int depth) {
    if (depth == 0) {
      return pick(indices);
    }
    Term inner = index(indices, depth - 1);
    return switch (random.nextInt(9)) {
      case 0, 1 -> apply(pick(List.of(ADD, SUBTRACT)), inner, atom(indices));
      case 2 -> apply(MAX, ZERO, apply(MIN, apply(SUBTRACT, length, literal(1)), inner));
      case 3 -> apply(pick(List.of(MODULO, REMAINDER)), inner, pick(List.of(size, length)));
      case 4 -> narrow(inner, atom(indices), ADD);
      case 5 -> apply(pick(ARITHMETIC), atom(indices), inner);
      case 7 -> apply(pick(ARITHMETIC), inner, pick(List.of(extra, literal(33), literal(31))));
      case 6 -> apply(MULTIPLY, inner, literal(random.nextInt(-2, 4)));
      default -> inner;
    };
  }

  private Term narrow(Term a, Term b, Operator operator) {
    Primitive type =
        pick(List.of(Primitive.I32, Primitive.I32, Primitive.U32, Primitive.U64, Primitive.I8));
    Term result =
        apply(
            operator,
            code.local("a", Terms.convert(type, a)),
            code.local("b", Terms.convert(type, b)));
    return code.local("wide", Terms.convert(Primitive.I64, result));
  }

  private Term condition(List<Term> indices, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 5)) {
      case 0 -> apply(comparison(), index(indices, 1), atom(indices));
      case 1 -> apply(comparison(), atom(indices), index(indices, 1));
      case 2 -> apply(NOT, condition(indices, depth - 1));
      default ->
          apply(pick(List.of(AND, OR)), condition(indices, depth - 1), condition(indices, 0));
    };
  }

  private Term branch(List<Term> indices, int depth) {
    var result = new Local("result", Primitive.I64);
    Runnable arm = () -> code.assign(result, value(indices, depth - 1));
    code.branch(condition(indices, 2), arm, arm);
    return result;
  }

  private Term fold(List<Term> indices, int depth) {
    Local total = code.local("total", ZERO);
    var operand = new Local("operand", Primitive.I64);
    List<Code> step = code.block(() -> code.assign(total, apply(ADD, total, operand)));
    var fold = new Fold(List.of(total), List.of(operand), List.of(ZERO), step, true, false);
    code.forEach(
        ZERO,
        bound(indices),
        j -> code.emit(new Code.Combine(fold, List.of(value(with(indices, j), depth - 1)))));
    return total;
  }

  private Term carry(List<Term> indices, int depth) {
    Local state = code.local("state", atom(indices));
    code.repeat(
        literal(random.nextInt(2)),
        bound(indices),
        j -> code.assign(state, value(with(with(indices, j), state), depth - 1)));
    return state;
  }

  private Term bound(List<Term> indices) {
    return pick(List.of(literal(2), literal(3), literal(6), length, indices.getFirst()));
  }

  private Term atom(List<Term> indices) {
    Term small = literal(random.nextInt(-2, 5));
    return pick(List.of(small, small, literal(1), size, length, extra, pick(indices)));
  }

  private Operator comparison() {
    return pick(List.of(LESS, LESS_OR_EQUAL, EQUAL, NOT_EQUAL));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Term> with(List<Term> indices, Term index) {
    return Lists.concat(indices, List.of(index));
  }
}
