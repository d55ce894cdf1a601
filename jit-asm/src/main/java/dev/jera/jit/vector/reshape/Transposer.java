package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.select;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.VectorCosts;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.jit.vector.widen.LaneCode;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The procedure that transposes a matrix of elements of one width, a square of registers at a time.
 */
public final class Transposer {
  private final Primitive element;
  private final Matrix source;
  private final Matrix target;
  private final Local rows = new Local("rows", Primitive.I64);
  private final Local columns = new Local("columns", Primitive.I64);
  private final Local lane = new Local("lane", Primitive.I64);
  private final CodeBuilder out = new CodeBuilder();

  record Matrix(Pointer pointer, Term start, Term stride) {
    Term index(Term row, Term column) {
      return add(add(start, multiply(row, stride)), column);
    }
  }

  /** For a signed integer type. */
  private Transposer(Primitive element) {
    this.element = element;
    this.source = matrix("source");
    this.target = matrix("target");
  }

  /** Those that the lane code needs. */
  public static List<Transposer> calledBy(List<Code> body) {
    return Stream.of(Primitive.I8, Primitive.I16, Primitive.I32, Primitive.I64)
        .filter(
            type ->
                Usage.contains(
                    body,
                    code -> code instanceof Code.Call call && call.procedure().equals(name(type))))
        .map(Transposer::new)
        .toList();
  }

  private static String name(Primitive element) {
    return "transpose " + Shape.integerLike(element);
  }

  /** Writes a call. The sizes are the source's. */
  static void call(CodeBuilder out, Matrix source, Matrix target, Term rows, Term columns) {
    List<Slot> arguments =
        slots(source, target, rows, columns, term -> out.local("argument", term));
    out.emit(new Code.Call(name(source.pointer().element()), arguments, List.of()));
  }

  /** It takes the largest squares that fit the matrix. */
  public Procedure procedure(int vectorBytes, Function<LaneCode, List<Code>> widen) {
    List<Code> body =
        out.block(
            () ->
                out.repeat(
                    ZERO,
                    rows,
                    row ->
                        out.repeat(
                            ZERO,
                            columns,
                            column ->
                                out.store(
                                    target.pointer(),
                                    target.index(column, row),
                                    new Term.Load(source.pointer(), source.index(row, column))))));
    for (int side : sides(vectorBytes)) {
      List<Code> squares =
          out.block(
              () ->
                  strips(
                      rows,
                      side,
                      row -> strips(columns, side, column -> square(row, column, side))));
      var code = new LaneCode(lane, side, element, false, squares, List.of(), Set.of());
      Term fits = lessOrEqual(literal(side), Terms.min(rows, columns));
      body = List.of(new Code.If(fits, widen.apply(code), body));
    }
    return new Procedure(
        name(element), slots(source, target, rows, columns, Local.class::cast), List.of(), body);
  }

  private List<Integer> sides(int vectorBytes) {
    if (element != Primitive.I64) {
      return List.of(8);
    }
    return VectorCosts.isAvx512(vectorBytes) ? List.of(4, 8) : List.of(4);
  }

  /** The last strip overlaps the one before. */
  private void strips(Term size, int side, Consumer<Term> body) {
    Term last = out.let("last", Terms.subtract(size, literal(side)));
    out.repeat(
        ZERO,
        Terms.divideUp(size, literal(side)),
        strip -> body.accept(out.let("first", Terms.min(multiply(strip, literal(side)), last))));
  }

  /** Swaps the corners of ever smaller squares. Each pair of rows needs one shuffle a round. */
  private void square(Term row, Term column, int side) {
    List<Term> vectors = new ArrayList<>();
    Term from = out.let("from", source.index(row, column));
    for (int i = 0; i < side; i++) {
      vectors.add(out.local("row", new Term.Load(source.pointer(), add(from, lane))));
      from = out.let("from", add(from, source.stride()));
    }
    for (int distance = side / 2; distance > 0; distance /= 2) {
      Term stays = equal(apply(Operator.AND, lane, literal(distance)), ZERO);
      for (int upper = 0; upper < side; upper++) {
        if ((upper & distance) == 0) {
          Term a = vectors.get(upper);
          Term b = vectors.get(upper + distance);
          var swapped = new Local("swapped", element);
          out.emit(
              new Code.Shuffle(
                  swapped, select(stays, b, a), apply(Operator.XOR, lane, literal(distance))));
          vectors.set(upper, out.local("row", select(stays, a, swapped)));
          vectors.set(upper + distance, out.local("row", select(stays, swapped, b)));
        }
      }
    }
    Term to = out.let("to", target.index(column, row));
    for (Term vector : vectors) {
      out.store(target.pointer(), add(to, lane), vector);
      to = out.let("to", add(to, target.stride()));
    }
  }

  private Matrix matrix(String name) {
    return new Matrix(
        new Pointer(name, element),
        new Local("start", Primitive.I64),
        new Local("stride", Primitive.I64));
  }

  private static List<Slot> slots(
      Matrix source, Matrix target, Term rows, Term columns, Function<Term, Local> local) {
    List<Term> numbers =
        List.of(source.start(), source.stride(), target.start(), target.stride(), rows, columns);
    return Lists.<Slot>concat(
        List.of(source.pointer(), target.pointer()), Lists.map(numbers, local));
  }
}
