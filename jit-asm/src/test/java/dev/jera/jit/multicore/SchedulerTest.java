package dev.jera.jit.multicore;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.subtract;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Term;
import dev.jera.jit.Programs;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Failure;
import dev.jera.scalar.Primitive;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SchedulerTest extends Programs {
  private static final Span PLACE = new Span(new Source("sum.fut", "\n\nhere"), 2, 6);

  @Test
  void boxesCoverEachPointOnce() {
    var random = new Random(1);

    for (int trial = 0; trial < 200; trial++) {
      long[] sizes = random.longs(2, 1, 200).toArray();
      Boxes boxes = Boxes.cut(sizes, range -> range == 0 ? 8 : 64, false, random.nextInt(100), 16);
      int[] visits = new int[(int) (sizes[0] * sizes[1])];
      long[] ends = new long[4];
      for (long number = 0; number < boxes.count(); number++) {
        boxes.locate(number, ends);
        for (long row = ends[0]; row < ends[1]; row++) {
          for (long column = ends[2]; column < ends[3]; column++) {
            visits[(int) (row * sizes[1] + column)]++;
          }
        }
      }
      assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
      assertTrue(boxes.count() >= Math.min(16, visits.length));
    }
  }

  @Test
  void manyCallersShareTheWorkers() {
    LongBinaryOperator sum = sumBelow();
    IntStream.range(0, 2000)
        .parallel()
        .forEach(n -> assertEquals((long) n * (n - 1) / 2, sum.applyAsLong(n, n)));
  }

  @Test
  void theFirstFailureIsReportedAndItsMemoryFreed() {
    LongBinaryOperator sum = sumBelow();
    for (int bound = 0; bound < 5000; bound += 50) {
      long limit = bound;
      Failure failure = assertThrows(Failure.Check.class, () -> sum.applyAsLong(5000, limit));
      assertEquals("reached " + bound, failure.getMessage());
      assertTrue(Arrays.toString(failure.getStackTrace()).contains("(sum.fut:3)"));
    }
    assertEquals(45, sum.applyAsLong(10, 10));
  }

  @Test
  void aFailureStopsLaterBoxesThatWouldNeverEnd() {
    LongBinaryOperator run =
        compile(
            4,
            () -> {
              launch(
                  a,
                  PLACE,
                  i -> {
                    check(less(ZERO, i), i);
                    code.repeatWhile(TRUE, () -> {});
                  });
              return ZERO;
            });
    assertThrows(Failure.Check.class, () -> run.applyAsLong(1000, 0));
  }

  @Test
  void anInterruptStopsEndlessLoops() throws InterruptedException {
    LongBinaryOperator run =
        compile(
            4,
            () -> {
              Pointer cell = code.allocate("cell", Primitive.I64, List.of());
              launch(a, PLACE, _ -> code.repeatWhile(TRUE, () -> {}));
              code.repeat(ZERO, b, i -> code.store(cell, ZERO, i));
              return ZERO;
            });
    for (long points : new long[] {0, 100}) {
      var call = new FutureTask<>(() -> run.applyAsLong(points, Long.MAX_VALUE));
      Thread caller = Thread.ofPlatform().daemon().start(call);
      Thread.sleep(100);
      caller.interrupt();
      assertInstanceOf(
          Failure.Interrupted.class, assertThrows(ExecutionException.class, call::get).getCause());
    }
  }

  @Test
  void recursionGoesDeepAndThenFailsCleanly() {
    var left = new Local("left", Primitive.I64);
    var depth = new Local("depth", Primitive.I64);
    Runnable recurse =
        () -> {
          Local fewer = code.local("fewer", subtract(left, ONE));
          code.emit(new Code.Call("count", List.of(fewer), List.of(depth)));
          code.assign(depth, add(depth, ONE));
        };
    List<Code> body =
        code.block(() -> code.branch(equal(left, ZERO), () -> code.assign(depth, ZERO), recurse));
    helpers.add(new Procedure("count", List.of(left), List.of(depth), body));
    LongBinaryOperator count =
        compile(
            1,
            () -> {
              code.emit(new Code.Call("count", List.of(a), List.of(b)));
              return b;
            });
    assertThrows(Failure.Exhausted.class, () -> count.applyAsLong(-1, 0));
    assertEquals(1_000_000, count.applyAsLong(1_000_000, 0));
  }

  @Test
  void codeIsUnloadedThoughWorkersRanIt() throws InterruptedException {
    WeakReference<Assembly> classes = runOnWorkers();
    while (!classes.refersTo(null)) {
      System.gc();
      Thread.sleep(20);
    }
  }

  private static WeakReference<Assembly> runOnWorkers() {
    var assembly = new Assembly();
    BoxCode empty = assembly.method("empty", BoxCode.class).load();
    var memory = new HostMemory(0);
    Boxes boxes = Boxes.cut(new long[] {1 << 24}, _ -> 1, true, 1 << 16, 8);
    new Job(new Strand(memory.open()), memory, empty, new long[0], boxes, 4, false)
        .run(Workers.SHARED);
    return new WeakReference<>(assembly);
  }

  @Test
  void boxesThatArePackedAreSquareAndAsLargeAsTheThreadsAllow() {
    Boxes boxes = Boxes.squarish(new long[] {512, 1024}, 8);
    long[] last = new long[4];
    boxes.locate(boxes.count() - 1, last);
    assertArrayEquals(new long[] {256, 512, 768, 1024}, last);
    assertEquals(2, Boxes.squarish(new long[] {100, 128}, 2).count());
    assertEquals(1, Boxes.squarish(new long[] {9, 9}, 16).count());
  }

  @Test
  void boxesOfALargeLaunchHaveRoomForLanesBeforeAnyAreKnown() {
    Boxes boxes = Boxes.cut(new long[] {2000, 2000}, _ -> 1, false, 100_000, 2);
    long[] first = new long[4];
    boxes.locate(0, first);
    assertArrayEquals(new long[] {0, 32, 0, 2000}, first);
  }

  @Test
  void fewRowsAreCutFinelyForManyThreadsButNeverAcrossLanes() {
    long[] first = new long[4];
    Boxes.cut(new long[] {400, 400}, range -> range == 1 ? 32 : 1, false, 400, 16).locate(0, first);
    assertArrayEquals(new long[] {0, 1, 0, 400}, first);

    Boxes.cut(new long[] {512, 400}, range -> range == 0 ? 32 : 1, false, 400, 16).locate(0, first);
    assertArrayEquals(new long[] {0, 32, 0, 400}, first);
  }

  /** Adds the numbers below {@code a}, which must be below {@code b}, in a lot of memory. */
  private LongBinaryOperator sumBelow() {
    return compile(
        8,
        () -> {
          Pointer total =
              code.allocate("total", Primitive.I64, List.of(literal(MEMORY_LIMIT / 512)));
          code.store(total, ZERO, ZERO);
          launch(
              a,
              PLACE,
              i -> {
                check(less(i, b), i);
                code.atomic(Code.Access.ADD, total, ZERO, i);
              });
          return new Term.Load(total, ZERO);
        });
  }

  private void check(Term condition, Term value) {
    var fault = new Fault(Fault.Kind.ASSERTION, PLACE, "reached {}");
    code.emit(new Code.Check(condition, fault, List.of(value)));
  }
}
