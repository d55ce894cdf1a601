package dev.jera.conformance.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes well-typed Futhark from a seed. Every program has one right answer: operators are
 * associative, scatters do not race, and floats only ever hold small whole numbers. A few programs
 * fail a check.
 */
final class Generator {
  private static final List<String> INTEGERS =
      List.of("i32", "i32", "i32", "i64", "i64", "i8", "i16", "u8", "u16", "u32", "u64");
  private static final List<String> FLOATS = List.of("f32", "f32", "f64");
  private static final List<String> SIZES = List.of("n", "n", "m", "m", "3");

  /**
   * The arguments that combine an array as affine functions, whose composition does not commute.
   */
  private static final String COMPOSE =
      "(\\(a, b) (c, d) -> (a * c, b * c + d)) (1, 0) (map (\\v -> (v | 1, v)) %s)";

  /** The deepest nest of loops, which bounds a program's running time. */
  private static final int DEEPEST = 3;

  private final Random random;
  private final List<Tree> scope =
      new ArrayList<>(
          List.of(
              Tree.of(Shape.of("i32"), "k"),
              Tree.of(Shape.of("i32", "n"), "xs"),
              Tree.of(Shape.of("i64", "m"), "ys"),
              Tree.of(Shape.of("i32", "n", "m"), "xss")));
  private int names;
  private int nesting;

  /** Whether a loop over {@code n}, the one size that may be large, is open. */
  private boolean withinLarge;

  Generator(long seed) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  static String program(Tree body) {
    return """
    def main [n] [m] (k: i32) (xs: [n]i32) (ys: [m]i64) (cells: []i32) : %s =
      let xss = unflatten (cells :> [n * m]i32) in
      %s
    """
        .formatted(body.shape(), body);
  }

  Tree body() {
    return any(shape(), 3 + random.nextInt(3));
  }

  private Tree any(Shape shape, int fuel) {
    if (fuel <= 0) {
      return leaf(shape);
    }
    int less = fuel - 1;
    if (random.nextInt(4) == 0) {
      return control(shape, less);
    }
    if (shape.equals(Shape.BOOL)) {
      return condition(less);
    }
    return shape.isScalar() ? scalar(shape, less) : array(shape, less);
  }

  private Tree leaf(Shape shape) {
    List<Tree> known = scope.stream().filter(name -> name.shape().equals(shape)).toList();
    if (!known.isEmpty() && random.nextInt(5) > 0) {
      return random.nextBoolean() ? known.getLast() : pick(known);
    }
    if (shape.equals(Shape.BOOL)) {
      return condition(0);
    }
    if (!shape.isScalar()) {
      return tabulate(shape, 0);
    }
    if (random.nextInt(4) == 0) {
      return Tree.of(shape, pick(List.of(0, 1, 2, 3, 7, 8, 100)) + shape.element());
    }
    Tree source = pick(scope.stream().filter(name -> !name.shape().equals(Shape.BOOL)).toList());
    return convert(shape, element(source, 0));
  }

  private Tree control(Shape shape, int fuel) {
    Shape other = shape();
    return oneOf(
        () ->
            Tree.of(
                shape,
                "if %s then %s else %s",
                any(Shape.BOOL, fuel),
                any(shape, fuel),
                any(shape, fuel)),
        () -> let(any(other, fuel), _ -> any(shape, fuel)),
        () -> let(any(other, fuel), _ -> any(shape, fuel + 1)),
        () -> {
          Tree first = any(shape, fuel);
          Tree second = any(other, fuel);
          Tree count = Tree.of(Shape.I64, "%s & 3", any(Shape.I64, fuel - 1));
          return with(
              shape,
              a ->
                  with(
                      other,
                      b ->
                          with(
                              Shape.I64,
                              i ->
                                  Tree.of(
                                      shape,
                                      "(loop (%s: "
                                          + shape
                                          + ", %s: "
                                          + other
                                          + ") = (%s, %s) for %s < %s do (%s, %s)).0",
                                      a,
                                      b,
                                      first,
                                      second,
                                      i,
                                      count,
                                      any(shape, fuel),
                                      any(other, fuel - 1)))));
        },
        () -> {
          Tree first = any(shape, fuel);
          return with(
              shape,
              a ->
                  with(
                      Shape.I64,
                      i ->
                          Tree.of(
                              shape,
                              "(loop (%s: "
                                  + shape
                                  + ", %s) = (%s, 0i64) while %2$s < 3 && %s do (%s, %2$s +"
                                  + " 1)).0",
                              a,
                              i,
                              first,
                              any(Shape.BOOL, fuel),
                              any(shape, fuel))));
        },
        () -> {
          Tree test = any(Shape.BOOL, fuel);
          Tree one = any(shape, fuel);
          Tree two = any(other, fuel);
          return with(
              other,
              v ->
                  Tree.of(
                      shape,
                      "match ((if %s then #one %s else #two {v = %s}) : #one (%s) | #two {v: %s})"
                          + " case #one one -> one case #two {v = %s} -> %s",
                      test,
                      one,
                      two,
                      shape,
                      other,
                      v,
                      any(shape, fuel)));
        });
  }

  private Tree condition(int fuel) {
    Shape compared = Shape.of(pick(INTEGERS));
    if (fuel > 0 && random.nextBoolean()) {
      return Tree.of(
          Shape.BOOL,
          "%s %s %s",
          any(Shape.BOOL, fuel),
          pick(List.of("&&", "||", "!=")),
          any(Shape.BOOL, fuel));
    }
    String comparison = pick(List.of("<", "<=", ">", "==", "!="));
    return Tree.of(
        Shape.BOOL,
        pick(List.of("%s %s %s", "%s & 3 %s %s & 3")),
        any(compared, fuel),
        comparison,
        any(compared, fuel));
  }

  private Tree scalar(Shape shape, int fuel) {
    String type = shape.element();
    if (nesting < DEEPEST && random.nextInt(3) == 0) {
      return reduction(shape, fuel);
    }
    return oneOf(
        () ->
            Tree.of(
                shape,
                "%s %s %s",
                any(shape, fuel),
                pick(List.of("+", "-", "*", "&", "|", "^")),
                any(shape, fuel)),
        () ->
            Tree.of(
                shape,
                "%s.%s %s %s",
                type,
                pick(List.of("min", "max")),
                any(shape, fuel),
                any(shape, fuel)),
        () ->
            Tree.of(
                shape,
                "%s %s (%s & 7)",
                any(shape, fuel),
                pick(List.of("<<", ">>")),
                any(shape, fuel)),
        () ->
            Tree.of(
                shape,
                "%s %s (%s | %s)",
                any(shape, fuel),
                pick(List.of("/", "%", "//", "%%")),
                any(shape, fuel),
                rarely() ? 0 : 1),
        () ->
            Tree.of(
                shape,
                "%s %s %s",
                any(shape, fuel),
                pick(List.of("/", "%", "//", "%%")),
                pick(List.of(2, 3, 8, 10))),
        () ->
            Tree.of(
                shape,
                "%s.i32 (%1$s.%s %s)",
                type,
                pick(List.of("popc", "clz", "ctz")),
                any(shape, fuel)),
        () ->
            convert(
                shape, any(random.nextInt(4) == 0 ? Shape.BOOL : Shape.of(pick(INTEGERS)), fuel)),
        () -> {
          String real = pick(FLOATS);
          return Tree.of(
              shape,
              "%s.i64 (i64.%s (%2$s.i8 %s %s %2$s.i8 %s))",
              type,
              real,
              any(Shape.of("i8"), fuel),
              pick(List.of("+", "-", "*")),
              any(Shape.of("i8"), fuel));
        },
        () -> let(any(shape.times(size()), fuel), array -> element(array, fuel - 1)),
        () -> convert(shape, element(pick(scope.subList(0, 4)), fuel - 1)));
  }

  private Tree reduction(Shape shape, int fuel) {
    String type = shape.element();
    Shape array = shape.times(size());
    Tree input = any(array, fuel);
    return oneOf(
        () -> Tree.of(shape, "reduce %s %s", operator(shape), input),
        () -> Tree.of(shape, "reduce_comm %s %s", operator(shape), input),
        () -> Tree.of(shape, "(reduce " + COMPOSE + ").1", input),
        () ->
            Tree.of(
                shape,
                "%s.i64 (i64.%s (%2$s.sum (map (\\v -> %2$s.i8 (i8.%1$s v)) %s)))",
                type,
                pick(FLOATS),
                input),
        () ->
            with(
                shape,
                v ->
                    Tree.of(
                        shape,
                        "%s.sum (scan (^) 0 (filter (\\%s -> %s) %s))",
                        type,
                        v,
                        inside(array, () -> any(Shape.BOOL, fuel - 1)),
                        input)),
        () ->
            with(
                shape,
                a ->
                    with(
                        shape,
                        v ->
                            Tree.of(
                                shape,
                                "loop %s = 1 for %s in %s do %s",
                                a,
                                v,
                                input,
                                inside(array, () -> any(shape, fuel))))));
  }

  private Tree array(Shape shape, int fuel) {
    String size = shape.size();
    Shape row = shape.row();
    if (nesting >= DEEPEST || (withinLarge && size.equals("n"))) {
      return leaf(shape);
    }
    Shape inputs = row.times(size());
    return oneOf(
        () -> tabulate(shape, fuel),
        () -> map(shape, fuel),
        () -> map(shape, fuel + 1),
        () ->
            Tree.of(
                shape,
                pick(List.of("reverse %s", "copy %s", "rotate 2 %s", "opaque %s")),
                any(shape, fuel)),
        () ->
            row.isScalar()
                ? Tree.of(shape, "map (.1) (scan " + COMPOSE + ")", any(shape, fuel))
                : Tree.of(
                    shape, "transpose %s", any(row.row().times(size).times(row.size()), fuel)),
        () -> Tree.of(shape, "scan %s %s", operator(row), any(shape, fuel)),
        () ->
            Tree.of(
                shape,
                "(%s ++ %s)[%s] :> %s",
                any(shape, fuel),
                any(shape, fuel),
                pick(List.of("::2", ":" + size, size + ":")),
                shape),
        () ->
            Tree.of(
                shape,
                "reduce_by_index (copy %s) %s (map (\\v -> v %% (%s + 2) - 1) %s) %s",
                any(shape, fuel),
                operator(row),
                size,
                any(Shape.of("i64", inputs.size()), fuel),
                any(inputs, fuel)),
        () ->
            Tree.of(
                shape,
                "scatter (copy %s) (map (\\v -> %s) (iota %s)) %s",
                any(shape, fuel),
                pick(List.of("2 * v - 1", size + " - v", "v ^ 1")),
                inputs.size(),
                any(inputs, fuel)),
        () ->
            Tree.of(
                shape,
                "let (yes, no) = partition (\\v -> %s) %s in (no ++ yes) :> %s",
                row.isScalar() ? "v & 1 == 0" : "length v > 2",
                any(shape, fuel),
                shape),
        () -> inPlace(shape, fuel),
        () ->
            row.isScalar()
                ? Tree.of(
                    shape,
                    "loop w = %s for _turn < k & 3 do map2 (+) w (reverse w)",
                    any(shape, fuel))
                : map(shape, fuel),
        () ->
            row.isScalar()
                ? Tree.of(
                    shape,
                    "reduce %s %s",
                    operator(shape),
                    any(shape.times(size.equals("n") ? "m" : size()), fuel))
                : Tree.of(shape, "unflatten (reverse (flatten %s))", any(shape, fuel)));
  }

  /** A loop that overwrites each row of an array in turn, from values that may read the array. */
  private Tree inPlace(Shape shape, int fuel) {
    Tree first = any(shape, fuel);
    return with(
        shape,
        a ->
            with(
                Shape.I64,
                i ->
                    Tree.of(
                        shape,
                        "loop %s = copy %s for %s < %s do %1$s with [%3$s] = copy %s",
                        a,
                        first,
                        i,
                        shape.size(),
                        inside(shape, () -> any(shape.row(), fuel)))));
  }

  private Tree tabulate(Shape shape, int fuel) {
    return with(
        Shape.I64,
        i ->
            Tree.of(
                shape,
                "tabulate %s (\\%s -> %s)",
                shape.size(),
                i,
                inside(shape, () -> any(shape.row(), fuel))));
  }

  private Tree map(Shape shape, int fuel) {
    Shape row =
        shape.size().equals("n") && random.nextBoolean()
            ? Shape.of("i32", "m")
            : Shape.of(pick(INTEGERS));
    Tree left = any(row.times(shape.size()), fuel - 1);
    Tree right = any(Shape.of(shape.element(), shape.size()), fuel - 1);
    return with(
        row,
        a ->
            with(
                right.shape().row(),
                b ->
                    Tree.of(
                        shape,
                        "map2 (\\%s %s -> %s) %s %s",
                        a,
                        b,
                        inside(shape, () -> any(shape.row(), fuel - 1)),
                        left,
                        right)));
  }

  /** Indexes a named array down to a scalar, nearly always within bounds. */
  private Tree element(Tree array, int fuel) {
    Shape shape = array.shape();
    if (shape.isScalar()) {
      return array;
    }
    String place =
        rarely()
            ? "%3$s"
            : pick(
                List.of(
                    "%3$s %% %1$s",
                    "i64.max 0 (i64.min (%1$s - 1) (%3$s - 1))", "(%3$s + 1) %% %1$s"));
    List<Tree> counters = scope.stream().filter(name -> name.shape().equals(Shape.I64)).toList();
    Tree index =
        fuel > 0
            ? any(Shape.I64, fuel)
            : counters.isEmpty() ? Tree.of(Shape.I64, "1i64") : pick(counters);
    Tree row =
        Tree.of(
            shape.row(),
            "if %1$s == 0 then %4$s else %2$s[" + place + "]",
            shape.size(),
            array,
            index,
            shape.row().plain());
    return element(row, fuel);
  }

  /** A commutative operator and its neutral element. */
  private String operator(Shape shape) {
    String type = shape.element();
    List<String> pair =
        pick(
            List.of(
                List.of("(+)", "0"),
                List.of("(+)", "0"),
                List.of("(*)", "1"),
                List.of("(^)", "0"),
                List.of(type + ".max", type + ".lowest")));
    String operator = pair.getFirst();
    String neutral = pair.getLast();
    for (String size : shape.sizes().reversed()) {
      operator = "(map2 " + operator + ")";
      neutral = "(replicate " + size + " " + neutral + ")";
    }
    return operator + " " + neutral;
  }

  private static Tree convert(Shape shape, Tree value) {
    return value.shape().equals(shape)
        ? value
        : Tree.of(shape, "%s.%s %s", shape.element(), value.shape().element(), value);
  }

  private Tree let(Tree value, Function<Tree, Tree> body) {
    return with(
        value.shape(),
        name -> {
          Tree inner = body.apply(name);
          return Tree.of(
              inner.shape(), "let %s : %s = %s in %s", name, value.shape(), value, inner);
        });
  }

  private Tree with(Shape shape, Function<Tree, Tree> body) {
    scope.add(Tree.of(shape, "v" + names++));
    Tree tree = body.apply(scope.getLast());
    scope.removeLast();
    return tree;
  }

  private Tree inside(Shape array, Supplier<Tree> body) {
    boolean before = withinLarge;
    withinLarge |= array.size().equals("n");
    nesting++;
    Tree tree = body.get();
    nesting--;
    withinLarge = before;
    return tree;
  }

  private Shape shape() {
    Shape shape = Shape.of(pick(INTEGERS));
    for (int rank = random.nextInt(nesting == 0 ? 3 : 2); rank > 0; rank--) {
      String size = size();
      shape = shape.times(shape.sizes().contains("n") && size.equals("n") ? "m" : size);
    }
    return shape;
  }

  private String size() {
    String size = pick(SIZES);
    return withinLarge && size.equals("n") ? "m" : size;
  }

  private boolean rarely() {
    return random.nextInt(150) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  private Tree oneOf(Supplier<Tree>... choices) {
    return choices[random.nextInt(choices.length)].get();
  }
}
