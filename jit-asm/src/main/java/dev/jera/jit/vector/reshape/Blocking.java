package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.subtract;
import static java.util.Objects.requireNonNull;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cache tiling for a {@link Product}. A block of its results is updated with one stretch of the
 * depth at a time, from packed copies of the operands. Each result sees the same operations in the
 * same order as before.
 */
public final class Blocking {
  /** About how many rows, bytes of a row, and steps along the depth a block has. */
  private static final int ROWS = 128;

  private static final int ROW_BYTES = 1024;
  private static final int DEPTH = 256;

  /** Blocks start at multiples of this, so they differ from the usual size by less. */
  private static final int UNIT = 32;

  /** Keeps the rows of a packed copy out of each other's cache sets. */
  private static final int PADDING = 16;

  private static final int FEWEST = 8;
  private static final int MOST_COPIES = 8;

  /** The share of the second-level cache that an operand may take, and the size of one way. */
  private static final long CACHE_BYTES = 512 << 10;

  private static final long WAY_BYTES = 64 << 10;

  /** What a register tile reads at each step along the depth. */
  private static final long STEP_BYTES = 128;

  private final Product product;
  private final Trips trips;
  private final CodeBuilder out = new CodeBuilder();
  private final Side rows;
  private final Side columns;
  private final Side depth;

  /** One of the three loops, and the part of it that the current block has. */
  private record Side(Code.For loop, int size, Local first, Local end) {
    Side(Code.For loop, int size) {
      this(loop, size, new Local("first", Primitive.I64), new Local("end", Primitive.I64));
    }
  }

  /** A packed copy of one block of a matrix. */
  private record Panel(Pointer block, Side outer, Side inner) {
    Term.Load element() {
      Term row = multiply(subtract(outer.loop.index(), outer.first), pitch(inner));
      return new Term.Load(block, add(row, subtract(inner.loop.index(), inner.first)));
    }

    Code store(Term value) {
      return new Code.Store(block, element().index(), value);
    }

    static Term pitch(Side inner) {
      return literal(inner.size + UNIT + PADDING);
    }
  }

  private Blocking(Product product, Trips trips) {
    this.product = product;
    this.trips = trips;
    int widest =
        product.operands().keySet().stream()
            .mapToInt(load -> load.type().bytes())
            .max()
            .orElseThrow();
    this.rows = new Side(product.rows(), ROWS);
    this.columns = new Side(product.columns(), ROW_BYTES / Math.max(widest, Integer.BYTES));
    this.depth = new Side(product.depth(), DEPTH);
  }

  /** What stands for the nest, if it is a product whose operands would not stay in the cache. */
  public static Optional<List<Code>> run(Code.For nest, Trips trips) {
    return Product.of(nest)
        .map(product -> new Blocking(product, trips))
        .filter(Blocking::pays)
        .map(blocking -> blocking.out.block(blocking::write));
  }

  private boolean pays() {
    return Math.min(trips.of(rows.loop), trips.of(columns.loop)) >= FEWEST
        && product.operands().size() + product.carried().size() <= MOST_COPIES
        && product.operands().entrySet().stream()
            .anyMatch(operand -> overflowsCache(operand.getKey().type(), operand.getValue()));
  }

  /** A stride with a large power of two in it leaves all but a few of the cache's sets unused. */
  private boolean overflowsCache(Primitive element, Affine place) {
    Term stride = multiply(place.factor(depth.loop.index()), literal(element.bytes()));
    Term power = apply(Operator.AND, stride, subtract(ZERO, stride));
    Term taken = Terms.max(literal(STEP_BYTES), Terms.min(power, literal(WAY_BYTES)));
    Term steps = subtract(depth.loop.to(), depth.loop.from());
    return trips.sample().confirms(Terms.less(literal(CACHE_BYTES), multiply(steps, taken)));
  }

  private void write() {
    var mark = new Local("mark", Primitive.I64);
    out.emit(new Code.Mark(mark));
    Map<Term.Load, Panel> packed = new LinkedHashMap<>();
    product.operands().forEach((load, place) -> packed.put(load, packing(load.type(), place)));
    List<Local> carried = product.carried();
    List<Panel> old = Lists.map(carried, local -> panel(local.type(), rows, columns));
    List<Panel> next = Lists.map(carried, local -> panel(local.type(), rows, columns));
    inBlocks(
        rows,
        () ->
            inBlocks(
                columns,
                () -> {
                  sweep(rows, columns, Lists.concat(product.start(), save(old)));
                  inBlocks(depth, () -> update(packed, old, next));
                  sweep(rows, columns, Lists.concat(restore(old), product.finish()));
                }));
    out.emit(new Code.Release(mark, List.of()));
  }

  /** Lanes go along the columns. The other operands keep the order that they have in memory. */
  private Panel packing(Primitive element, Affine place) {
    if (product.followsColumns(place)) {
      return panel(element, depth, columns);
    }
    return place.factor(rows.loop.index()).equals(ONE)
        ? panel(element, depth, rows)
        : panel(element, rows, depth);
  }

  private Panel panel(Primitive element, Side outer, Side inner) {
    List<Term> shape = List.of(literal(outer.size + UNIT), Panel.pitch(inner));
    return new Panel(out.allocate("panel", element, shape), outer, inner);
  }

  /** The results go to other panels than they come from, so that the last strip may overlap. */
  private void update(Map<Term.Load, Panel> packed, List<Panel> old, List<Panel> next) {
    product
        .operands()
        .forEach((load, place) -> pack(load.pointer(), place, requireNonNull(packed.get(load))));
    List<Code> step =
        new CodeRewriter() {
          @Override
          public Term term(Term term) {
            Panel panel = packed.get(term);
            return panel == null ? super.term(term) : panel.element();
          }
        }.block(depth.loop.body());
    var loop =
        new Code.For(
            depth.loop.index(), depth.first, depth.end, depth.loop.independent(), List.of(), step);
    List<Code> stretch = Lists.concat(restore(old), List.of(loop));
    sweep(columns, rows, Lists.concat(stretch, save(next)));
    Lists.<Panel, Panel>pairwise(old, next, this::swap);
  }

  private void pack(Pointer source, Affine place, Panel panel) {
    Code copy = panel.store(new Term.Load(source, place.term()));
    boolean transposes = place.factor(panel.outer.loop.index()).equals(ONE);
    sweep(
        transposes ? panel.inner : panel.outer,
        transposes ? panel.outer : panel.inner,
        List.of(copy));
  }

  private void swap(Panel a, Panel b) {
    Pointer first = out.alias(a.block);
    out.emit(new Code.Alias(a.block, b.block));
    out.emit(new Code.Alias(b.block, first));
  }

  private List<Code> save(List<Panel> panels) {
    return Lists.zip(panels, product.carried(), Panel::store);
  }

  private List<Code> restore(List<Panel> panels) {
    return Lists.zip(
        product.carried(),
        panels,
        (Local local, Panel panel) -> new Code.Assign(local, panel.element()));
  }

  /** Writes a nest over the current block, with locals of its own. */
  private void sweep(Side outer, Side inner, List<Code> body) {
    List<Code> whole = Lists.concat(product.prologue().before(body), body);
    Code nest = within(outer, List.of(within(inner, whole)));
    var copy = new Renaming(Usage.of(List.of(nest)).written());
    for (Side side : List.of(rows, columns, depth)) {
      Local index = copy.local(side.loop.index());
      if (index != side.loop.index()) {
        trips.expect(index, Math.min(trips.of(side.loop), side.size));
      }
    }
    out.emit(copy.copy(nest));
  }

  private static Code within(Side side, List<Code> body) {
    return new Code.For(side.loop.index(), side.first, side.end, true, List.of(), body);
  }

  /** The blocks are of nearly one size, so that none is too short for the lanes. */
  private void inBlocks(Side side, Runnable body) {
    Term from = side.loop.from();
    Term length = out.let("length", subtract(side.loop.to(), from));
    Term count = out.let("blocks", Terms.divideUp(length, literal(side.size)));
    out.repeat(
        ZERO,
        count,
        block -> {
          trips.expect(block, Math.ceil(trips.of(side.loop) / side.size));
          Term next = add(block, ONE);
          out.assign(side.first, add(from, share(block, length, count)));
          out.assign(
              side.end,
              add(
                  from,
                  Terms.select(Terms.equal(next, count), length, share(next, length, count))));
          body.run();
        });
  }

  /** How much of the length so many blocks take. */
  private static Term share(Term blocks, Term length, Term count) {
    Term even = multiply(blocks, Terms.quotient(length, count));
    Term exact = add(even, Terms.min(blocks, Terms.remainder(length, count)));
    return apply(Operator.AND, exact, literal(-UNIT));
  }
}
