package dev.jera.conformance.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.ArgumentException;
import dev.jera.Engine;
import dev.jera.Opaque;
import dev.jera.Program;
import dev.jera.Signature;
import dev.jera.Variant;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Every kind of Java value goes in and comes out. */
class ValuesTest {
  private static final Program PROGRAM =
      Engine.load(
          """
          type point = {x: f32, y_pos: f32}
          type shape = #circle f32 | #polygon ([3]f32) i32 | #nothing
          type light = #red | #dark_green
          module counter: { type t  val make: i32 -> t  val read: t -> i32 } = {
            type t = (i32, i32)
            def make (x: i32) = (x, 1i32)
            def read ((x, y): t) = x + y
          }
          -- | Multiplies each element.
          entry scale [n] (xs: [n]f32) (k: f32): [n]f32 = map (* k) xs
          entry flip (cube: [][][]i32) = transpose cube
          entry widths [n][m] (_: [n][m]i32) (_: [m]i32) = (n, m)
          entry wrap (a: u8) (b: u32) (c: u64) = (a + 1, b + 1, c + 1)
          entry halve (x: f16) (xs: []f16) = map (* x) xs
          entry negate (xs: [][]bool) = map (map not) xs
          entry mirror (ps: []point): []point = map (\\p -> {x = p.y_pos, y_pos = p.x}) ps
          entry shapes (all: []shape): []shape = reverse all
          entry change (l: light): light = match l case #red -> #dark_green case #dark_green -> #red
          entry pair (a: i32, b: i64) = (b, a)
          entry one () = 1i32
          entry make (xs: []i32): []counter.t = map counter.make xs
          entry read (c: counter.t) = counter.read c
          """);

  record Point(float yPos, float x) {}

  record Wrapped(int a, long b, long c) {}

  enum Light {
    DARK_GREEN,
    RED
  }

  sealed interface Shape {
    record Circle(float radius) implements Shape {}

    record Polygon(List<Float> sides, int colour) implements Shape {}

    record Nothing() implements Shape {}
  }

  interface Typed {
    Wrapped wrap(int a, long b, long c);

    List<Point> mirror(Point[] points);

    List<Shape> shapes(List<Shape> shapes);

    Light change(Light light);

    float[] scale(MemorySegment xs, float k);

    default float twice(float x) {
      return scale(MemorySegment.ofArray(new float[] {x}), 2)[0];
    }
  }

  interface Narrow {
    short read(Opaque counter);
  }

  interface Scalars {
    double mix(boolean a, byte b, short c, char d, int e, long f, float g, double h);

    float negative(float x);

    byte low(int x);

    boolean isOdd(long x);
  }

  @AfterAll
  static void close() {
    PROGRAM.close();
  }

  @Test
  void arraysOfAnyRank() {
    assertArrayEquals(new float[] {2, 4}, PROGRAM.<float[]>call("scale", new float[] {1, 2}, 2f));
    int[][][] flipped = PROGRAM.call("flip", (Object[]) new int[][][] {{{1, 2}, {3, 4}}});
    assertArrayEquals(new int[][][] {{{1, 2}}, {{3, 4}}}, flipped);
    boolean[][] negated = PROGRAM.call("negate", List.of(new boolean[] {true, false}));
    assertArrayEquals(new boolean[][] {{false, true}}, negated);
    assertArrayEquals(new float[] {0.5f}, PROGRAM.<float[]>call("halve", 0.5f, new float[] {1}));
  }

  @Test
  void anEmptyArrayTakesItsInnerSizesFromTheOtherArguments() {
    assertEquals(List.of(0L, 3L), PROGRAM.call("widths", new int[0][], new int[3]));
  }

  @Test
  void unsignedNumbersKeepTheirBitsOrTheirValue() {
    assertEquals(List.of((byte) -1, 0, 0L), PROGRAM.call("wrap", (byte) -2, -1, -1L));
    Typed typed = PROGRAM.bind(Typed.class);
    assertEquals(new Wrapped(255, 4_000_000_001L, 1), typed.wrap(254, 4_000_000_000L, 0));
    assertRefused(() -> typed.wrap(256, 0, 0), "parameter a of wrap", "256 is out of range for u8");
  }

  @Test
  void recordsAndSums() {
    Typed typed = PROGRAM.bind(Typed.class);
    assertEquals(List.of(new Point(2, 1)), typed.mirror(new Point[] {new Point(1, 2)}));
    List<Shape> shapes =
        List.of(
            new Shape.Circle(1), new Shape.Polygon(List.of(3f, 4f, 5f), 7), new Shape.Nothing());
    assertEquals(shapes.reversed(), typed.shapes(shapes));
    assertEquals(shapes.subList(0, 1), typed.shapes(shapes.subList(0, 1)));
    assertEquals(Light.DARK_GREEN, typed.change(Light.RED));
    assertEquals(6, typed.twice(3));
  }

  @Test
  void untypedCallsUseListsMapsAndVariants() {
    assertEquals(
        List.of(Map.of("x", 2f, "y_pos", 1f)),
        PROGRAM.call("mirror", List.of(Map.of("x", 1f, "y_pos", 2f))));
    List<Variant> circle = List.of(Variant.of("circle", 2f));
    assertEquals(circle, PROGRAM.call("shapes", circle));
    assertEquals(List.of(2L, 1), PROGRAM.call("pair", 1, 2));
    assertEquals(List.of(2L, 1), PROGRAM.call("pair", List.of(1, 2L)));
    assertEquals(1, PROGRAM.<Integer>call("one"));
  }

  @Test
  void abstractValuesAreOpaque() {
    List<Opaque> counters = PROGRAM.call("make", new int[] {10, 20});
    assertEquals(21, PROGRAM.<Integer>call("read", counters.get(1)));
    assertRefused(() -> PROGRAM.call("read", List.of(1, 2)), "parameter c of read");
  }

  @Test
  void boundMethodsPassEveryPrimitive() {
    String source =
        """
        entry mix (a: bool) (b: i8) (c: i16) (d: u16) (e: i32) (f: i64) (g: f32) (h: f64) =
          f64.bool a + f64.i8 b + f64.i16 c + f64.u16 d + f64.i32 e + f64.i64 f + f64.f32 g + h
        entry negative (x: f32) = -x
        entry low (x: i32) = u8.i32 x
        entry is_odd (x: i64) = x % 2 == 1
        """;
    try (Program program = Engine.load(source)) {
      Scalars scalars = program.bind(Scalars.class);
      assertEquals(
          1 - 2 - 3 + 65535 - 5 - 6 - 0.5 + 0.25,
          scalars.mix(true, (byte) -2, (short) -3, (char) 65535, -5, -6, -0.5f, 0.25));
      assertEquals(-1.5f, scalars.negative(1.5f));
      assertEquals(-1, scalars.low(511));
      assertTrue(scalars.isOdd(3));
    }
  }

  @Test
  void buffersGoInFromTheirPosition() {
    FloatBuffer direct =
        ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder()).asFloatBuffer();
    direct.put(new float[] {1, 2, 3}).position(1);
    assertArrayEquals(new float[] {4, 6}, PROGRAM.<float[]>call("scale", direct, 2f));
    assertRefused(() -> PROGRAM.call("scale", ByteBuffer.allocate(8), 2f), "nativeOrder");
  }

  @Test
  void wrongArgumentsAreNamed() {
    assertRefused(() -> PROGRAM.call("scale", new double[3], 1f), "xs", "[n]f32", "double[3]");
    assertRefused(() -> PROGRAM.call("scale", new float[3], 1.0), "parameter k", "Double");
    assertRefused(() -> PROGRAM.call("scale", null, 1f), "parameter xs", "null");
    assertRefused(() -> PROGRAM.call("scale", 1f), "1 argument", "(k: f32)");
    assertRefused(() -> PROGRAM.call("scal"), "no entry point scal", "scale");
    assertRefused(
        () -> PROGRAM.call("widths", new int[][] {{1}, {2, 3}}, new int[1]),
        "ragged",
        "[2]",
        "[1]");
    assertRefused(() -> PROGRAM.call("widths", new int[2][3], new int[4]), "[2][3]i32", "[4]i32");
    assertRefused(() -> PROGRAM.call("change", Variant.of("blue")), "no constructor for blue");
    assertRefused(() -> PROGRAM.bind(Narrow.class), "result of read", "short");
  }

  @Test
  void entryPointsAreListed() {
    Signature scale =
        PROGRAM.entryPoints().stream()
            .filter(one -> one.name().equals("scale"))
            .findFirst()
            .orElseThrow();
    assertEquals("scale (xs: [n]f32) (k: f32): [n]f32", scale.toString());
    assertEquals("Multiplies each element.", scale.documentation().strip());
  }

  private static void assertRefused(Runnable call, String... phrases) {
    String message = assertThrows(ArgumentException.class, call::run).getMessage();
    for (String phrase : phrases) {
      assertTrue(message.contains(phrase), message);
    }
  }
}
