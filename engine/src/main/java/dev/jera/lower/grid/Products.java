package dev.jera.lower.grid;

import static dev.jera.imp.Terms.FALSE;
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
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Segmented reductions that have {@link Factors}, such as matrix products, tiled for shared memory
 * and registers.
 *
 * <p>A block takes a square of segments and each thread a smaller one, whose running values it
 * keeps in registers. The block walks the reduced axis slab by slab: it puts a slab's factors in
 * shared memory, and fetches the next into registers while it works on that. Past the edges, points
 * repeat the last row or column, and their results are dropped.
 */
final class Products {
  /** A block's threads are a square with this side. */
  private static final int THREADS = 16;

  /** The neighbours that a thread fetches, and that it has along each side of its square. */
  private static final int GROUP = 4;

  private static final long LEAST_DEPTH = 8;
  private static final long LEAST_SIDE = 24;
  private static final int MOST_FACTOR_BYTES = 32;
  private static final int MOST_WORDS = 4;

  private final Grid grid;
  private final CodeBuilder code;
  private final Point point;
  private final Factors factors;

  /** The sides of a thread's square and of a block's, and the depth of a slab. */
  private final int own;

  private final int side;
  private final int slab;

  /**
   * One side of a block's square: where it starts, where the axis ends, and its factors' memory.
   */
  private record Edge(
      Factors.Side factor, Term start, Term size, Term thread, Cells fetched, Cells staged) {}

  private Products(Grid grid, Point point, Factors factors, int own) {
    this.grid = grid;
    this.code = grid.code;
    this.point = point;
    this.factors = factors;
    this.own = own;
    this.side = own * THREADS;
    this.slab = THREADS * THREADS * GROUP / side;
  }

  /** Writes the test whether tiling pays, the tiled kernels, and the other way. */
  static void launchOr(Grid grid, Point point, Totals totals, Runnable otherwise) {
    Optional<Factors> found =
        Factors.of(point)
            .filter(
                factors ->
                    factors.bytes() <= MOST_FACTOR_BYTES
                        && point.reduction.words() <= MOST_WORDS
                        && grid.threads == THREADS * THREADS);
    if (found.isEmpty()) {
      otherwise.run();
      return;
    }
    Factors factors = found.orElseThrow();
    List<Term> segments = point.segments();
    Term narrowest = min(segments.getLast(), segments.get(segments.size() - 2));
    long saturation = grid.target.saturation();
    var small = new Products(grid, point, factors, GROUP);
    var large = new Products(grid, point, factors, 2 * GROUP);
    Term pays =
        and(
            and(
                lessOrEqual(literal(LEAST_SIDE), narrowest),
                lessOrEqual(literal(LEAST_DEPTH), point.length())),
            lessOrEqual(literal(saturation), product(segments)));
    Term isLarge =
        point.reduction.words() > 1 || factors.rest().size() > 24
            ? FALSE
            : and(
                lessOrEqual(literal(large.side), narrowest),
                lessOrEqual(literal(saturation * 32), product(segments)));
    grid.code.branch(
        pays,
        () -> grid.code.branch(isLarge, () -> large.launch(totals), () -> small.launch(totals)),
        otherwise);
  }

  private void launch(Totals totals) {
    List<Term> segments = point.segments();
    int batch = segments.size() - 2;
    List<Term> squares =
        Lists.concat(
            segments.subList(0, batch),
            Lists.map(
                Lists.drop(segments, batch),
                (Term size) -> code.let("squares", divideUp(size, literal(side)))));
    Term slabs = code.let("slabs", quotient(point.length(), literal(slab)));
    grid.launch(
        "segred_tiled",
        product(squares),
        block -> {
          List<Term> position = grid.position(block, squares);
          point.enter(position.subList(0, batch));
          Edge rows =
              edge(
                  factors.rows(),
                  position.get(batch),
                  segments.get(batch),
                  quotient(Term.Query.THREAD, literal(THREADS)));
          Edge columns =
              edge(
                  factors.columns(),
                  position.getLast(),
                  segments.getLast(),
                  remainder(Term.Query.THREAD, literal(THREADS)));
          Cells running =
              Cells.allocate(
                  grid, Pointer.Space.PRIVATE, point.reduction.types(), literal(own), literal(own));
          square((u, v) -> running.store(point.reduction.neutral(), u, v));
          walk(rows, columns, running, slabs);
          code.repeat(
              multiply(slabs, literal(slab)),
              point.length(),
              k -> step(rows, columns, running, k, point.whole, (_, _) -> {}));
          store(
              rows,
              columns,
              running,
              (at, total) -> totals.store(Lists.concat(position.subList(0, batch), at), total));
        });
  }

  private Edge edge(Factors.Side factor, Term square, Term size, Term thread) {
    List<Primitive> types = Lists.map(factor.values(), Local::type);
    return new Edge(
        factor,
        code.let("start", multiply(square, literal(side))),
        size,
        code.let("thread", thread),
        Cells.allocate(grid, Pointer.Space.PRIVATE, types, literal(GROUP)),
        // Two slabs take turns. The padding spreads stores along the depth over the banks.
        Cells.allocate(
            grid, Pointer.Space.SHARED, types, literal(2), literal(slab), literal(side + GROUP)));
  }

  private void walk(Edge rows, Edge columns, Cells running, Term slabs) {
    List<Edge> edges = List.of(rows, columns);
    Consumer<Term> fetch =
        number -> code.when(less(number, slabs), () -> edges.forEach(edge -> fetch(edge, number)));
    fetch.accept(ZERO);
    code.repeat(
        ZERO,
        slabs,
        number -> {
          Term buffer = code.local("buffer", remainder(number, literal(2)));
          for (Edge edge : edges) {
            code.repeat(
                ZERO,
                literal(GROUP),
                i ->
                    edge.staged()
                        .store(edge.fetched().load(i), buffer, depth(edge, i), across(edge, i)));
          }
          grid.barrier();
          fetch.accept(add(number, ONE));
          code.repeat(
              ZERO,
              literal(slab),
              k -> {
                List<Cells> held = Lists.map(edges, (Edge edge) -> hold(edge, buffer, k));
                step(
                    rows,
                    columns,
                    running,
                    add(multiply(number, literal(slab)), k),
                    factors.rest(),
                    (u, v) -> {
                      code.assign(rows.factor().values(), held.getFirst().load(u));
                      code.assign(columns.factor().values(), held.getLast().load(v));
                    });
              });
        });
  }

  /** Where in a slab the values lie that a thread fetches, along the reduced axis and across it. */
  private Term depth(Edge edge, Term i) {
    return edge.factor().alongDepth()
        ? add(multiply(remainder(Term.Query.THREAD, literal(slab / GROUP)), literal(GROUP)), i)
        : quotient(Term.Query.THREAD, literal(side / GROUP));
  }

  private Term across(Edge edge, Term i) {
    return edge.factor().alongDepth()
        ? quotient(Term.Query.THREAD, literal(slab / GROUP))
        : add(multiply(remainder(Term.Query.THREAD, literal(side / GROUP)), literal(GROUP)), i);
  }

  private void fetch(Edge edge, Term number) {
    Runnable group =
        () ->
            code.repeat(
                ZERO,
                literal(GROUP),
                i -> {
                  code.assign(edge.factor().index(), clamped(edge, across(edge, i)));
                  point.at(
                      add(multiply(number, literal(slab)), depth(edge, i)), edge.factor().code());
                  edge.fetched().store(edge.factor().values(), i);
                });
    // On the first side of this branch the clamps evidently do nothing, so the loads can be wide.
    Term inside = less(add(edge.start(), across(edge, literal(GROUP - 1))), edge.size());
    code.branch(edge.factor().alongDepth() ? TRUE : inside, group, group);
  }

  /** Takes the factors of a thread's rows or columns at one depth into registers. */
  private Cells hold(Edge edge, Term buffer, Term k) {
    Cells held =
        Cells.allocate(
            grid,
            Pointer.Space.PRIVATE,
            Lists.map(edge.factor().values(), Local::type),
            literal(own));
    code.repeat(
        ZERO, literal(own), u -> held.store(edge.staged().load(buffer, k, offset(edge, u)), u));
    return held;
  }

  /** Writes the points of a thread's square at one depth. */
  private void step(
      Edge rows,
      Edge columns,
      Cells running,
      Term k,
      List<Code> work,
      BiConsumer<Term, Term> prepare) {
    square(
        (u, v) -> {
          code.assign(rows.factor().index(), clamped(rows, offset(rows, u)));
          code.assign(columns.factor().index(), clamped(columns, offset(columns, v)));
          prepare.accept(u, v);
          code.assign(point.reduced, running.load(u, v));
          point.at(k, work);
          running.store(point.reduced, u, v);
        });
  }

  private void store(
      Edge rows, Edge columns, Cells running, BiConsumer<List<Term>, List<Local>> store) {
    Function<Edge, Term> inside =
        edge -> lessOrEqual(add(edge.start(), literal(side)), edge.size());
    Runnable all =
        () ->
            square(
                (u, v) -> {
                  Term row = add(rows.start(), offset(rows, u));
                  Term column = add(columns.start(), offset(columns, v));
                  code.when(
                      and(less(row, rows.size()), less(column, columns.size())),
                      () -> store.accept(List.of(row, column), running.load(u, v)));
                });
    // Likewise, here the tests evidently hold.
    code.branch(and(inside.apply(rows), inside.apply(columns)), all, all);
  }

  private void square(BiConsumer<Term, Term> body) {
    code.repeat(ZERO, literal(own), u -> code.repeat(ZERO, literal(own), v -> body.accept(u, v)));
  }

  /** Where in the block's square one of a thread's rows or columns lies. Threads take turns. */
  private static Term offset(Edge edge, Term u) {
    Term group = add(multiply(quotient(u, literal(GROUP)), literal(THREADS)), edge.thread());
    return add(multiply(group, literal(GROUP)), remainder(u, literal(GROUP)));
  }

  private static Term clamped(Edge edge, Term offset) {
    return min(add(edge.start(), offset), subtract(edge.size(), ONE));
  }
}
