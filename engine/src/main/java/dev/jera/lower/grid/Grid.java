package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.divideUp;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.remainder;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.core.Target;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.View;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Launches kernels. A bounded number of physical blocks loops over the virtual ones. */
final class Grid {
  private static final int USUAL_THREADS = 256;

  /** Keeps the number of threads within 32 bits. */
  private static final long MOST_BLOCKS = 1 << 22;

  final Lowering lowering;
  final CodeBuilder code;
  final Target target;

  /** The size of a thread block where nothing calls for another. A power of two. */
  final int threads;

  private final Span span;

  Grid(Lowering lowering, Span span) {
    this.lowering = lowering;
    this.code = lowering.code();
    this.target = lowering.target();
    this.threads = Math.min(USUAL_THREADS, target.blockThreads());
    this.span = span;
  }

  Grid(Points points) {
    this(points.lowering(), points.parallel().origin().span());
  }

  /** Launches a thread for each number below the count. */
  void forEach(String kind, Term count, Consumer<Term> body) {
    forEach(kind, count, literal(threads), body);
  }

  void forEach(String kind, Term count, Term size, Consumer<Term> body) {
    Term total = code.let("count", count);
    launch(
        kind,
        divideUp(total, size),
        size,
        Site.THREAD,
        block -> {
          Term index = code.local("index", add(multiply(block, size), Term.Query.THREAD));
          code.when(less(index, total), () -> body.accept(index));
        });
  }

  /** Launches so many blocks of the usual size. The body is given its block's number. */
  void launch(String kind, Term blocks, Consumer<Term> body) {
    launch(kind, blocks, literal(threads), Site.THREAD, body);
  }

  void launch(String kind, Term blocks, Term size, Site site, Consumer<Term> body) {
    Term count = code.let("blocks", blocks);
    var virtual = new Local("block", Primitive.I64);
    List<Code> work = SharedReuse.run(lowering.at(site, () -> body.accept(virtual)));
    Code.Kernel kernel = lowering.kernel(kind, span);
    new Expansion(this, work, size)
        .launch(
            min(count, literal(MOST_BLOCKS)),
            (physical, expanded) -> {
              Term once = code.local("once", equal(physical, count));
              List<Code> loop =
                  code.block(
                      () ->
                          code.repeat(
                              ZERO,
                              select(
                                  once, ONE, divideUp(subtract(count, Term.Query.BLOCK), physical)),
                              round -> {
                                code.assign(
                                    virtual, add(multiply(round, physical), Term.Query.BLOCK));
                                code.emit(expanded);
                                if (Usage.contains(work, Code.Synchronise.BARRIER::equals)) {
                                  barrier();
                                }
                              }));
              code.emit(new Code.GridLaunch(kernel, physical, size, Arguments.fit(this, loop)));
            });
  }

  void barrier() {
    code.emit(Code.Synchronise.BARRIER);
  }

  /** A row-major array in the given space. */
  View allocate(Pointer.Space space, Primitive element, Term... shape) {
    var pointer = new Pointer(space.name().toLowerCase(Locale.ROOT), element, space);
    code.emit(new Code.Allocate(pointer, List.of(shape)));
    return View.rowMajor(pointer, ZERO, List.of(shape));
  }

  /** The position in a shape, which is not empty, of a row-major index that is within it. */
  List<Term> position(Term index, List<Term> shape) {
    var position = new ArrayDeque<Term>();
    Term rest = index;
    for (int d = shape.size() - 1; d >= 0; d--) {
      position.addFirst(code.let("at", d == 0 ? rest : remainder(rest, shape.get(d))));
      rest = d == 0 ? rest : code.let("rest", quotient(rest, shape.get(d)));
    }
    return List.copyOf(position);
  }

  /** The least power of two that is no less than the number, kept between two others. */
  static Term powerOfTwo(Term number, Term least, Term most) {
    Term zeros = apply(Operator.LEADING_ZEROS, subtract(min(max(number, least), most), ONE));
    return apply(
        Operator.SHIFT_LEFT, ONE, subtract(literal(Long.SIZE), convert(Primitive.I64, zeros)));
  }
}
