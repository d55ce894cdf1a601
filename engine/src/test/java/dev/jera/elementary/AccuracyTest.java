package dev.jera.elementary;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.core.Target;
import dev.jera.core.Type;
import dev.jera.core.ValueType;
import dev.jera.core.Variable;
import dev.jera.interpret.Interpreter;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Value;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Holds each expanded operation to its documented error. The reference is {@link Exact} for the
 * five main functions in {@code f64}, and otherwise {@link Arithmetic} in {@code f64}.
 */
final class AccuracyTest {
  private static final int SAMPLES = Integer.getInteger("jera.samples", 600);

  private static final double[] SPECIAL = {
    0,
    0.5,
    1,
    2,
    2.5,
    3,
    10,
    1000,
    0x1p-149,
    0x1p-1074,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN,
    // Of all floats and of all doubles, these come nearest to a multiple of a quarter turn.
    16367173 * 0x1p72,
    6381956970095103.0 * 0x1p797
  };

  /** The documented bound in ulps. */
  private static double bound(Operator operator) {
    return switch (operator) {
      case SIGNUM, MODULO, FLOOR, CEIL, TRUNCATE, ROUND, COPY_SIGN -> 0.5;
      case POWER, LOG10, CBRT -> 1;
      case EXP, LOG, LOG2, LOG1P, SIN, COS, ACOS, ATAN, ATAN2, SINH, COSH, HYPOT, ERF -> 2;
      case ASIN, TANH, ASINH, ACOSH, ATANH -> 3;
      case TAN -> 4;
      case ERFC -> 6;
      case LGAMMA -> 10;
      case GAMMA -> 25;
      default -> Double.NaN;
    };
  }

  @TestFactory
  List<DynamicTest> staysWithinItsBound() {
    var tests = new ArrayList<DynamicTest>();
    for (Operator operator :
        Lists.filter(List.of(Operator.values()), (Operator one) -> bound(one) > 0)) {
      for (Primitive type : List.of(Primitive.F16, Primitive.F32, Primitive.F64)) {
        for (boolean fused : type == Primitive.F16 ? List.of(true) : List.of(true, false)) {
          String name = type + " " + operator + (fused ? "" : " unfused");
          tests.add(DynamicTest.dynamicTest(name, () -> check(operator, type, fused)));
        }
      }
    }
    return tests;
  }

  private static void check(Operator operator, Primitive type, boolean fused) {
    var random = new SplittableRandom(operator.name().hashCode());
    int specials = 2 * SPECIAL.length;
    var xs = new double[specials * specials + SAMPLES];
    var ys = new double[xs.length];
    for (int i = 0; i < xs.length; i++) {
      boolean special = i < specials * specials;
      double x = special ? special(i % specials) : sample(random, type);
      double y = special ? special(i / specials) : sample(random, type);
      if (!special && operator == Operator.POWER && random.nextBoolean()) {
        x = Math.abs(x);
        y = random.nextDouble(-1, 1) * (type == Primitive.F64 ? 740 : 100) / Math.log(x);
      }
      xs[i] = type.decode(type.encode(x));
      ys[i] = type.decode(type.encode(y));
    }
    double[] results = evaluate(operator, type, fused, xs, ys);
    for (int i = operator.arity() == 2 ? 0 : specials * (specials - 1); i < xs.length; i++) {
      double excess = excess(operator, type, xs[i], ys[i], results[i]);
      assertTrue(
          excess <= 0,
          "at %s, %s it gives %s, %s ulps too far".formatted(xs[i], ys[i], results[i], excess));
    }
  }

  private static double special(int k) {
    return k % 2 == 0 ? SPECIAL[k / 2] : -SPECIAL[k / 2];
  }

  private static double sample(SplittableRandom random, Primitive type) {
    double unit = random.nextDouble(-1, 1);
    return switch (random.nextInt(6)) {
      case 0 -> type.decode(type.wrap(random.nextLong()));
      case 1 -> Math.scalb(unit, random.nextInt(-50, 50));
      case 2 -> unit;
      case 3 -> 4 * unit;
      case 4 -> 40 * unit;
      default -> 800 * unit;
    };
  }

  /** By how many ulps the result misses its bound. */
  private static double excess(
      Operator operator, Primitive type, double x, double y, double result) {
    List<Constant> operands =
        List.of(Constant.ofFloat(Primitive.F64, x), Constant.ofFloat(Primitive.F64, y));
    double expected = Arithmetic.apply(operator, Primitive.F64, operands).asDouble();
    double rounded = type.decode(type.encode(expected));
    if (operator == Operator.COPY_SIGN && Double.isNaN(y)) {
      return Double.compare(Math.abs(rounded), Math.abs(result)) == 0 ? 0 : 1;
    }
    if (!Double.isFinite(rounded) || !Double.isFinite(result) || (expected == 0 && result == 0)) {
      return Double.compare(rounded, result) == 0 ? 0 : Double.POSITIVE_INFINITY;
    }
    // The logarithm of gamma has zeros, where only its absolute error is small.
    boolean absolute = operator == Operator.LGAMMA && (x < 0 || type == Primitive.F64);
    double ulp = ulp(type, absolute ? Math.max(Math.abs(expected), 8) : expected);
    Optional<BigDecimal> exact =
        type == Primitive.F64 && Double.isFinite(x) && Double.isFinite(y) && expected != 0
            ? exact(operator, x, y)
            : Optional.empty();
    if (exact.isPresent()) {
      BigDecimal error = exact.get().subtract(new BigDecimal(result)).abs();
      return error.divide(new BigDecimal(ulp)).doubleValue() - bound(operator);
    }
    // In f64 this reference has errors of its own, as large as the bound.
    return Math.abs(result - expected) / ulp - bound(operator) * (type == Primitive.F64 ? 2 : 1);
  }

  private static Optional<BigDecimal> exact(Operator operator, double x, double y) {
    return switch (operator) {
      case EXP -> Optional.of(Exact.exp(new BigDecimal(x)));
      case LOG -> Optional.of(Exact.log(x));
      case SIN -> Optional.of(Exact.sin(x));
      case COS -> Optional.of(Exact.cos(x));
      case POWER ->
          x > 0
              ? Optional.of(Exact.exp(Exact.log(x).multiply(new BigDecimal(y))))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static double ulp(Primitive type, double value) {
    return switch (type) {
      case F16 -> Math.max(Math.ulp(value) * 0x1p42, 0x1p-24);
      case F32 -> Math.max(Math.ulp(value) * 0x1p29, 0x1p-149);
      default -> Math.ulp(value);
    };
  }

  /** Interprets the expansion of a map of the operation. */
  private static double[] evaluate(
      Operator operator, Primitive type, boolean fused, double[] xs, double[] ys) {
    var out = new Builder();
    List<Variable> parameters = Lists.flatMap(List.of("xs", "ys"), AccuracyTest::array);
    Variable size = parameters.getFirst();
    Function<Variable, List<? extends Atom>> element =
        i -> {
          var operands = new Atom[operator.arity()];
          Arrays.setAll(
              operands, k -> out.convert(type, out.index(parameters.get(2 * k + 1), List.of(i))));
          return List.of(out.convert(Primitive.F64, out.apply(operator, operands)));
        };
    Body body = out.body(() -> List.of(size, out.tabulate(size, element).getFirst()));
    var main = new Definition("main", Definition.Kind.ENTRY, parameters, array("results"), body);
    var doubles = new ValueType.Array("", new ValueType.Scalar(Primitive.F64));
    var parameter = new EntryPoint.Parameter("operands", doubles, false);
    var entry =
        new EntryPoint("main", "main", "", List.of(), List.of(parameter, parameter), doubles);
    var program = new CoreProgram(List.of(main), List.of(entry));
    try (var interpreter = new Interpreter(Expansion.run(program, Target.cpu(fused)))) {
      var arguments = new ArrayList<Value>();
      for (double[] operands : List.of(xs, ys)) {
        Buffer buffer = interpreter.allocate((long) operands.length * Double.BYTES);
        buffer.write(0, MemorySegment.ofArray(operands));
        arguments.add(new Value.Array(Primitive.F64, List.of((long) operands.length), buffer));
      }
      var results = new double[xs.length];
      ((Value.Array) interpreter.call(entry, arguments).getFirst())
          .buffer()
          .read(0, MemorySegment.ofArray(results));
      return results;
    }
  }

  private static List<Variable> array(String name) {
    var size = new Variable("n", Primitive.I64);
    return List.of(size, new Variable(name, new Type(Primitive.F64, List.of(size))));
  }
}
