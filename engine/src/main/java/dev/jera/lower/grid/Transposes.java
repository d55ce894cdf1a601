package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.product;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.remainder;

import dev.jera.diagnostic.Span;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.Lowering;
import dev.jera.lower.View;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Copies between arrays that are contiguous along different dimensions. A block reads a square
 * along the one and writes it along the other, through shared memory, so that both coalesce.
 */
final class Transposes {
  /** Narrower arrays would leave most of a square empty, and the cache serves them well enough. */
  private static final long NARROWEST = 12;

  private final Grid grid;
  private final CodeBuilder code;
  private final int side;

  /**
   * The source is contiguous along the last dimension, and the destination along the one before.
   */
  private final View from;

  private final View to;

  private Transposes(Grid grid, View to, View from) {
    this.grid = grid;
    this.code = grid.code;
    this.to = to;
    this.from = from;
    boolean roomy = from.pointer().element().bytes() <= Integer.BYTES && grid.threads >= 64;
    this.side = Math.min(grid.threads, roomy ? 64 : 32);
  }

  static void launchOr(Lowering lowering, View to, View from, Runnable otherwise) {
    int written = to.strides().lastIndexOf(ONE);
    int read = from.strides().lastIndexOf(ONE);
    if (written < 0 || read < 0 || written == read) {
      otherwise.run();
      return;
    }
    List<Integer> others =
        Lists.filter(Lists.tabulate(to.rank(), d -> d), d -> d != written && d != read);
    List<Integer> order = Lists.concat(others, List.of(written, read));
    var copy =
        new Transposes(new Grid(lowering, Span.NONE), to.transpose(order), from.transpose(order));
    lowering
        .code()
        .branch(
            lessOrEqual(literal(NARROWEST), min(to.shape().get(written), to.shape().get(read))),
            copy::launch,
            otherwise);
  }

  private void launch() {
    int batch = to.rank() - 2;
    Term size = literal(side);
    List<Term> extent = Lists.drop(to.shape(), batch);
    List<Term> squares =
        Lists.concat(
            to.shape().subList(0, batch),
            Lists.map(extent, (Term length) -> code.let("squares", divideUp(length, size))));
    grid.launch(
        "transpose",
        product(squares),
        block -> {
          List<Term> position = grid.position(block, squares);
          List<Term> corner =
              Lists.map(
                  Lists.drop(position, batch),
                  (Term index) -> code.let("corner", multiply(index, size)));
          List<Term> left = Lists.zip(extent, corner, Terms::subtract);
          // The extra column spreads each column over all banks.
          View square =
              grid.allocate(Pointer.Space.SHARED, to.pointer().element(), size, literal(side + 1));
          UnaryOperator<View> window =
              array -> {
                View matrix = array.at(position.subList(0, batch));
                return new View(
                    array.pointer(), matrix.at(corner).offset(), left, matrix.strides());
              };
          move(square, window.apply(from), left);
          grid.barrier();
          List<Integer> swap = List.of(1, 0);
          move(window.apply(to).transpose(swap), square.transpose(swap), left.reversed());
        });
  }

  /** Copies as much of a square as the extent has, with neighbouring threads along its rows. */
  private void move(View destination, View source, List<Term> extent) {
    Term size = literal(side);
    Consumer<Boolean> copy =
        whole ->
            code.repeat(
                ZERO,
                literal((long) side * side / grid.threads),
                turn -> {
                  Term row =
                      add(
                          multiply(turn, literal(grid.threads / side)),
                          quotient(Term.Query.THREAD, size));
                  List<Term> at = List.of(row, remainder(Term.Query.THREAD, size));
                  code.when(
                      whole
                          ? TRUE
                          : and(
                              less(at.getFirst(), extent.getFirst()),
                              less(at.getLast(), extent.getLast())),
                      () ->
                          code.store(
                              destination.pointer(),
                              destination.at(at).offset(),
                              source.at(at).load()));
                });
    code.branch(
        lessOrEqual(size, min(extent.getFirst(), extent.getLast())),
        () -> copy.accept(true),
        () -> copy.accept(false));
  }
}
