package dev.jera.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jera.util.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ArithmeticTest {
  private static long integer(Operator operator, Primitive type, long a, long b) {
    List<Constant> operands = List.of(new Constant(type, a), new Constant(type, b));
    return Arithmetic.apply(operator, operator.resultType(type), operands).bits();
  }

  private static double real(Operator operator, double a, double b) {
    List<Constant> operands = Lists.map(List.of(a, b), x -> Constant.ofFloat(Primitive.F64, x));
    return Arithmetic.apply(operator, Primitive.F64, operands).asDouble();
  }

  private static Constant convert(Constant value, Primitive to) {
    return Arithmetic.apply(Operator.CONVERT, to, List.of(value));
  }

  @Test
  void divisionRoundsDownAndQuotientTowardsZero() {
    assertEquals(-4, integer(Operator.DIVIDE, Primitive.I32, -7, 2));
    assertEquals(1, integer(Operator.MODULO, Primitive.I32, -7, 2));
    assertEquals(-3, integer(Operator.QUOTIENT, Primitive.I32, -7, 2));
    assertEquals(-1, integer(Operator.REMAINDER, Primitive.I32, -7, 2));
    assertEquals(-128, integer(Operator.DIVIDE, Primitive.I8, -128, -1));
    assertEquals(Long.MAX_VALUE, integer(Operator.DIVIDE, Primitive.U64, -1, 2));
    assertEquals(-2.0, real(Operator.MODULO, -5, 3));
    assertThrows(ArithmeticException.class, () -> integer(Operator.DIVIDE, Primitive.U8, 1, 0));
  }

  @Test
  void bitOperationsSeeOnlyTheTypesWidth() {
    assertEquals(8, integer(Operator.POPULATION_COUNT, Primitive.I8, -1, 0));
    assertEquals(15, integer(Operator.LEADING_ZEROS, Primitive.I16, 1, 0));
    assertEquals(16, integer(Operator.TRAILING_ZEROS, Primitive.U16, 0, 0));
    assertEquals(0, integer(Operator.SHIFT_LEFT, Primitive.I8, 1, 9));
    assertEquals(0xffff_fffeL, integer(Operator.MULTIPLY_HIGH, Primitive.U32, -1, -1));
    assertEquals(0, integer(Operator.NOT, Primitive.BOOL, 1, 0));
  }

  @Test
  void conversionsRoundOnceAndGiveZeroForWhatIsNoNumber() {
    long justAboveTie = Long.MIN_VALUE + (1L << 39) + 1;
    assertEquals(
        0x1.000002p63,
        convert(new Constant(Primitive.U64, justAboveTie), Primitive.F32).asDouble());
    assertEquals(0xffff_ffffL, convert(Constant.ofFloat(Primitive.F32, -1), Primitive.U32).bits());
    assertEquals(
        -1L << 62, convert(Constant.ofFloat(Primitive.F64, 0x1.8p63), Primitive.U64).bits());
    for (double value : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      assertEquals(0, convert(Constant.ofFloat(Primitive.F64, value), Primitive.I32).bits());
      assertEquals(Constant.TRUE, convert(Constant.ofFloat(Primitive.F16, value), Primitive.BOOL));
    }
  }

  @Test
  void floatsFollowTheStandardWhereJavaDoesNot() {
    assertEquals(2.0, real(Operator.MIN, Double.NaN, 2));
    assertEquals(2.0, real(Operator.MAX, 2, Double.NaN));
    assertEquals(1.0, real(Operator.POWER, 1, Double.NaN));
    assertEquals(1.0, real(Operator.POWER, -1, Double.POSITIVE_INFINITY));
    assertEquals(29.0, real(Operator.LOG2, 1 << 29, 0));
    assertEquals(1024.0, real(Operator.LOG2, Double.MAX_VALUE, 0));
  }

  @Test
  void specialFunctionsHaveTheirKnownValues() {
    assertEquals(Math.sqrt(Math.PI), real(Operator.GAMMA, 0.5, 0), 1e-14);
    assertEquals(4 * Math.sqrt(Math.PI) / 3, real(Operator.GAMMA, -1.5, 0), 1e-14);
    assertEquals(3628800.0, real(Operator.GAMMA, 11, 0));
    assertEquals(359.1342053695754, real(Operator.LGAMMA, 100, 0), 1e-12);
    assertEquals(0.5204998778130465, real(Operator.ERF, 0.5, 0), 1e-15);
    assertEquals(1.537459794428035e-12, real(Operator.ERFC, 5, 0), 1e-26);
  }
}
