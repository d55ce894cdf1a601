package dev.jera.optimise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Printer;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Checks are removed on the word of the range analysis, so it must be right where numbers wrap.
 * This simplifies random integer programs and compares their results at the edges of each type.
 */
class IntegerSoundnessTest {
  private static final List<Primitive> TYPES =
      List.of(
          Primitive.I8, Primitive.U8, Primitive.I32, Primitive.U32, Primitive.I64, Primitive.U64);
  private static final List<Operator> SUMS = List.of(Operator.ADD, Operator.SUBTRACT);
  private static final List<Operator> ARITHMETIC =
      List.of(
          Operator.MULTIPLY,
          Operator.MIN,
          Operator.MAX,
          Operator.AND,
          Operator.OR,
          Operator.XOR,
          Operator.SHIFT_RIGHT,
          Operator.DIVIDE,
          Operator.MODULO,
          Operator.QUOTIENT,
          Operator.REMAINDER,
          Operator.NEGATE,
          Operator.ABS);
  private static final List<Operator> COMPARISONS =
      List.of(Operator.LESS, Operator.LESS_OR_EQUAL, Operator.EQUAL, Operator.NOT_EQUAL);

  private final Random random = new Random(Long.getLong("soundness.seed", 1));
  private final Builder out = new Builder();

  @Test
  void simplificationKeepsEveryResult() {
    for (int round = 0; round < Integer.getInteger("soundness.rounds", 1500); round++) {
      Primitive type = pick(TYPES);
      List<Variable> parameters = Builder.variables("x", Collections.nCopies(2, Type.of(type)));
      Body body = out.body(() -> block(new ArrayList<>(parameters), 3));
      List<Variable> results = Builder.variables("r", Lists.map(body.results(), Atom::type));
      var original = new Definition("f", Definition.Kind.ENTRY, parameters, results, body);
      var program = new CoreProgram(List.of(original), List.of());
      Definition simple = Optimiser.simplify(Optimiser.simplify(program)).definitions().getFirst();
      for (int trial = 0; trial < 40; trial++) {
        List<Constant> arguments = List.of(edge(type), edge(type));
        assertEquals(
            run(original, arguments),
            run(simple, arguments),
            () -> arguments + "\n" + Printer.print(original) + "\n" + Printer.print(simple));
      }
    }
  }

  /** Gives a number and a truth value. */
  private List<Atom> block(List<Atom> values, int depth) {
    for (int k = random.nextInt(4); k > 0; k--) {
      values.add(number(values));
    }
    Atom condition = condition(values);
    if (depth == 0) {
      return List.of(values.getLast(), condition);
    }
    Supplier<Body> arm = () -> out.body(() -> block(new ArrayList<>(values), depth - 1));
    return List.copyOf(out.branch(condition, arm.get(), arm.get()));
  }

  private Atom number(List<Atom> values) {
    Atom left = pick(values);
    Atom right = operand(values);
    Primitive type = left.primitive();
    Operator operator = pick(random.nextInt(3) == 0 ? SUMS : ARITHMETIC);
    if (random.nextInt(8) == 0) {
      return out.convert(type, out.convert(pick(TYPES), out.convert(pick(TYPES), left)));
    } else if (random.nextInt(8) == 0) {
      return out.apply(Operator.SELECT, condition(values), left, right);
    } else if (operator.isPartial(type)) {
      return out.branch(
              out.apply(Operator.NOT_EQUAL, right, Atom.of(type, 0)),
              out.body(() -> List.of(out.apply(operator, left, right))),
              new Body(List.of(), List.of(left)))
          .getFirst();
    }
    return operator.arity() == 1 ? out.apply(operator, left) : out.apply(operator, left, right);
  }

  private Atom condition(List<Atom> values) {
    if (random.nextInt(4) == 0) {
      return out.apply(
          pick(List.of(Operator.AND, Operator.OR)), condition(values), condition(values));
    }
    Atom left = pick(values);
    Atom right = operand(values);
    boolean swap = random.nextBoolean();
    return out.apply(pick(COMPARISONS), swap ? right : left, swap ? left : right);
  }

  private Atom operand(List<Atom> values) {
    return random.nextBoolean() ? pick(values) : Atom.of(edge(values.getFirst().primitive()));
  }

  private Constant edge(Primitive type) {
    long centre = random.nextInt(3) == 0 ? 1L << (pick(TYPES).bits() - 1) : 0;
    return new Constant(type, centre + random.nextInt(-2, 5));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Constant> run(Definition definition, List<Constant> arguments) {
    var values = new HashMap<Atom, Constant>();
    Lists.pairwise(definition.parameters(), arguments, values::put);
    return run(definition.body(), values);
  }

  private static List<Constant> run(Body body, Map<Atom, Constant> values) {
    Function<Atom, Constant> value =
        atom -> atom instanceof Literal literal ? literal.value() : values.get(atom);
    for (Statement statement : body.statements()) {
      List<Constant> results =
          switch (statement.expression()) {
            case Operation(Operator operator, Primitive type, List<Atom> operands) ->
                List.of(Arithmetic.apply(operator, type, Lists.map(operands, value)));
            case If(Atom condition, Body then, Body otherwise) ->
                run(value.apply(condition).equals(Constant.TRUE) ? then : otherwise, values);
            default -> throw new AssertionError(statement);
          };
      Lists.pairwise(statement.results(), results, values::put);
    }
    return Lists.map(body.results(), value);
  }
}
