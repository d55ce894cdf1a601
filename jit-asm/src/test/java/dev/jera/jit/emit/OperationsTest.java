package dev.jera.jit.emit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.jit.Samples;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every operator at every type means in bytecode what it means in the interpreter. */
public class OperationsTest {
  private final Assembly assembly = new Assembly();

  /** Replaces the first of three operands with the result. */
  public interface Step {
    void run(long[] words);
  }

  @Test
  void operations() {
    Samples.eachOperation(this::compare);
  }

  private void compare(Operator operator, Primitive type, Primitive result) {
    MethodBuilder<Step> method = assembly.method("step", Step.class);
    Expression words = method.parameter(0);
    List<Expression> operands =
        Lists.tabulate(
            operator.arity(), i -> Scalars.fromBits(type, words.element(Expression.of(i))));
    Expression value = Operations.apply(operator, type, result, operands);
    method.setElement(words, Expression.of(0), Scalars.toWord(result, value));
    Step step = method.load();
    List<Long> samples = Samples.of(type);
    for (long a : samples) {
      for (long b : operator.arity() == 1 ? List.of(1L) : samples) {
        if (b != 0 || !operator.isPartial(type)) {
          long[] actual = {a, b, a};
          step.run(actual);
          long expected = Arithmetic.apply(operator, type, result, a, b, a);
          if (!isNaN(result, expected) || !isNaN(result, actual[0])) {
            assertEquals(
                expected, actual[0], () -> List.of(operator, type, result, a, b).toString());
          }
        }
      }
    }
  }

  private static boolean isNaN(Primitive type, long bits) {
    return type.isFloat() && Double.isNaN(new Constant(type, bits).asDouble());
  }
}
