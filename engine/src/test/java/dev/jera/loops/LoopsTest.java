package dev.jera.loops;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.literal;
import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.MIN;
import static dev.jera.scalar.Operator.MODULO;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.SUBTRACT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.imp.Code;
import dev.jera.imp.CodePrinter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LoopsTest extends Sketch {
  private static final long[] EXTRAS = {
    0, 1, -1, 3, -7, 32, Integer.MAX_VALUE, 1L << 32, Long.MAX_VALUE - 2, Long.MIN_VALUE
  };

  @Test
  void randomKernelsKeepTheirResultsAndFailures() {
    for (int seed = 0; seed < Integer.getInteger("seeds", 400); seed++) {
      var sketch = new RandomKernel(seed);
      Code.Launch kernel = sketch.kernel();
      Code.Launch split = Loops.split(kernel);
      List<Code> scalar = List.of(withBody(split, Loops.forScalarCode(split.body())));
      assertTrue(Usage.statements(split.body()) < 40 + 30 * size(kernel), "seed " + seed);
      for (int run = 0; run < 2 * EXTRAS.length; run++) {
        int count = 1 + (seed + run) % 9 + (run == 10 ? 62 : 0);
        int available = run % 2 == 0 ? count : (seed + 3 * run) % 14;
        long other = EXTRAS[run / 2];
        assertEquals(
            sketch.evaluator(count, available, other).run(List.of(kernel), sketch.output),
            sketch.evaluator(count, available, other).run(scalar, sketch.output),
            () -> CodePrinter.print(List.of(kernel)) + CodePrinter.print(scalar));
      }
    }
  }

  @Test
  void checksAreTestedOnceAndStillFailAtTheFirstBadIndex() {
    Code.Launch split = Loops.split(kernel(i -> read(apply(ADD, i, extra), length)));
    Evaluator inRange = evaluator(50, 60, 10);
    assertTrue(inRange.run(List.of(split), output).startsWith("["));
    assertEquals(0, inRange.checksRun());
    assertTrue(evaluator(50, 55, 10).run(List.of(split), output).startsWith("check 0 fails at 55"));
  }

  @Test
  void clampsAndRemaindersLeaveTheInterior() {
    Code.Launch kernel =
        kernel(
            i -> {
              Term next = apply(MIN, apply(SUBTRACT, size, ONE), apply(ADD, i, ONE));
              Term previous = apply(MODULO, apply(SUBTRACT, i, ONE), size);
              return apply(ADD, read(apply(MAX, ZERO, next), size), read(previous, size));
            });
    List<Code.For> independent = loops(Loops.split(kernel).body());
    independent.removeIf(loop -> !loop.independent());
    assertEquals(1, independent.size());
    assertEquals(List.of(ADD, SUBTRACT), operators(independent.getFirst().body()));
    assertFalse(Usage.contains(independent.getFirst().body(), Code.Check.class::isInstance));
  }

  @Test
  void aFlattenedLoopGetsRowsAndColumns() {
    Code.Launch kernel =
        kernel(
            i ->
                apply(
                    MULTIPLY,
                    apply(Operator.DIVIDE, i, literal(40)),
                    apply(MODULO, i, literal(40))));
    Code.Launch split = Loops.split(kernel);
    assertEquals(List.of(ADD, MULTIPLY), operators(loops(split.body()).getLast().body()));
    assertEquals(
        evaluator(95, 0, 0).run(List.of(kernel), output),
        evaluator(95, 0, 0).run(List.of(split), output));
  }

  @Test
  void fixedArithmeticAndLoadsLeaveTheLoop() {
    Code.Launch kernel =
        kernel(i -> apply(ADD, i, apply(MULTIPLY, extra, new Term.Load(input, length))));
    List<Code> body = loops(Loops.split(kernel).body()).getFirst().body();
    assertEquals(List.of(ADD), operators(body));
    assertFalse(Usage.of(body).read().contains(input));
  }

  @Test
  void commonSubexpressionsAreSharedAndDeadOnesGo() {
    Code.Launch kernel =
        kernel(
            i -> {
              var _ = apply(SUBTRACT, i, extra);
              return apply(ADD, apply(MULTIPLY, i, i), apply(MULTIPLY, i, i));
            });
    assertEquals(3, Usage.statements(loops(Loops.split(kernel).body()).getFirst().body()));
  }

  @Test
  void aFixedDivisorIsMultipliedBy() {
    Code.Launch split = Loops.split(kernel(i -> apply(MODULO, new Term.Load(input, i), extra)));
    List<Operator> operators =
        operators(loops(Loops.forScalarCode(split.body())).getFirst().body());
    assertTrue(operators.contains(Operator.MULTIPLY_HIGH));
    assertFalse(operators.stream().anyMatch(operator -> operator.isPartial(Primitive.I64)));
  }

  @Test
  void aTinyLoopIsUnrolledAndItsArrayBecomesLocals() {
    Code.Launch split =
        Loops.split(
            kernel(
                i -> {
                  Pointer pair = code.allocate("pair", Primitive.I64, List.of(literal(2)));
                  code.forEach(ZERO, literal(2), j -> code.store(pair, j, apply(ADD, i, j)));
                  return apply(MULTIPLY, new Term.Load(pair, ZERO), new Term.Load(pair, ONE));
                }));
    assertEquals(1, loops(split.body()).size());
    assertFalse(Usage.contains(split.body(), Code.Allocate.class::isInstance));
    assertEquals("[0, 2, 6]", evaluator(3, 0, 0).run(List.of(split), output));
  }

  @Test
  void onlySmallBoundsAndSimpleDivisorsAreCompiledIn() {
    Code.Launch kernel =
        kernel(
            i -> {
              Local total = code.local("total", size);
              code.repeat(ZERO, length, j -> code.assign(total, apply(ADD, total, j)));
              return apply(MODULO, total, extra);
            });
    var specialiser = new Specialiser(kernel, List.of(size, length, extra), Set.of());
    assertArrayEquals(new long[] {0, 3, 4096}, specialiser.choose(new long[] {2, 3, 4096}));
    assertArrayEquals(new long[3], specialiser.choose(new long[] {2, 1024, 1000}));
    Code.Launch special = Loops.split(specialiser.apply(new long[] {0, 3, 4}));
    assertEquals("[1, 1]", evaluator(2, 0, 0).run(List.of(special), output));
  }

  private static int size(Code.Launch kernel) {
    return Usage.statements(kernel.body());
  }

  private static Code.Launch withBody(Code.Launch kernel, List<Code> body) {
    return new Code.Launch(kernel.kernel(), kernel.ranges(), kernel.work(), body);
  }

  private static List<Code.For> loops(List<Code> block) {
    List<Code.For> loops = new ArrayList<>();
    var _ = Usage.contains(block, code -> code instanceof Code.For loop && !loops.add(loop));
    return loops;
  }

  private static List<Operator> operators(List<Code> block) {
    List<Operator> found = new ArrayList<>();
    new CodeWalker() {
      @Override
      public void term(Term term) {
        Terms.walk(
            term,
            part -> {
              if (part instanceof Term.Apply apply) {
                found.add(apply.operator());
              }
            });
      }
    }.block(block);
    return found.stream().distinct().sorted().toList();
  }
}
