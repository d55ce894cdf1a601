package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a reduction that does not commute into runs of iterations, so that each lane can reduce a
 * whole run before the lanes have to be joined in order.
 */
public final class Segments {
  private static final int LENGTH = 64;

  private Segments() {}

  public static boolean suit(Code.For loop) {
    List<Carry> carries = Lists.map(Carry.folds(loop), Carry::of);
    return loop.independent()
        && carries.contains(Carry.ORDERED)
        && Carry.folds(loop).stream()
            .allMatch(
                fold ->
                    List.of(Carry.ORDERED, Carry.TREE).contains(Carry.of(fold))
                        && !Carry.needsMirror(fold))
        && !(loop.to() instanceof Term.Literal)
        && loop.body().stream()
            .noneMatch(code -> code instanceof Code.For || code instanceof Code.While);
  }

  /** A loop over the whole runs, and one over the iterations that are left. */
  public static List<Code> split(Code.For loop, Trips trips) {
    var out = new CodeBuilder();
    return out.block(
        () -> {
          Term from = out.local("from", loop.from());
          Term to = out.local("to", loop.to());
          Term runs =
              out.let(
                  "runs",
                  Terms.quotient(Terms.max(Terms.subtract(to, from), ZERO), literal(LENGTH)));
          var run = new Local("run", Primitive.I64);
          Term start = add(from, multiply(run, literal(LENGTH)));
          out.emit(
              new Code.For(
                  run,
                  ZERO,
                  runs,
                  true,
                  loop.scratch(),
                  out.block(() -> reduce(out, loop, start))));
          out.emit(
              new Code.For(
                  loop.index(),
                  add(from, multiply(runs, literal(LENGTH))),
                  to,
                  false,
                  loop.scratch(),
                  loop.body()));
          trips.expect(loop.index(), 0);
        });
  }

  private static void reduce(CodeBuilder out, Code.For loop, Term start) {
    var copy = new Renaming(Usage.of(List.of(loop)).written());
    List<Code> joins = new ArrayList<>();
    for (Fold fold : Carry.folds(loop)) {
      List<Local> partial = Lists.map(fold.accumulators(), copy::local);
      Lists.<Local, Term>pairwise(partial, fold.neutral(), out::assign);
      joins.add(new Code.Combine(fold, List.copyOf(partial)));
    }
    out.repeat(
        ZERO,
        literal(LENGTH),
        offset -> {
          out.assign(copy.local(loop.index()), add(start, offset));
          out.emit(copy.block(loop.body()));
        });
    out.emit(joins);
  }
}
