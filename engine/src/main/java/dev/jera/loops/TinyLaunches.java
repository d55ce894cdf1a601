package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Lets a loop on the host run a kernel of a few statements itself, when that has only a few points.
 * The launch would take longer than the work.
 */
final class TinyLaunches extends CodeRewriter {
  private static final int MOST_STATEMENTS = 12;
  private static final long MOST_POINTS = 16;

  private final Census census;
  private final Predicate<Code> isTiny;

  private TinyLaunches(Procedure procedure, Predicate<Code> isTiny) {
    this.census = Census.of(procedure);
    this.isTiny = isTiny;
  }

  static Procedure run(Procedure procedure) {
    Map<Code, Set<Slot>> inLoops = Nests.changing(procedure.body());
    inLoops.values().removeIf(Set::isEmpty);
    inLoops.keySet().removeIf(kernel -> !isPlainMap((Code.Launch) kernel));
    return inLoops.isEmpty()
        ? procedure
        : procedure.withBody(
            new TinyLaunches(procedure, inLoops::containsKey).block(procedure.body()));
  }

  @Override
  public void code(Code code) {
    if (!(code instanceof Code.Launch kernel)) {
      super.code(code);
    } else if (isTiny.test(kernel)) {
      Term size = kernel.ranges().getFirst().size();
      out.branch(
          Terms.and(
              Terms.less(Terms.ZERO, size), Terms.lessOrEqual(size, Terms.literal(MOST_POINTS))),
          () -> inline(kernel),
          () -> out.emit(kernel));
    } else {
      out.emit(kernel);
    }
  }

  private void inline(Code.Launch kernel) {
    Code.Launch copy = Copier.copy(census, kernel);
    Code.Range range = copy.ranges().getFirst();
    out.assign(range.start(), Terms.ZERO);
    out.assign(range.end(), range.size());
    out.emit(copy.body());
  }

  private static boolean isPlainMap(Code.Launch kernel) {
    List<Code> body = kernel.body();
    return kernel.ranges().size() == 1
        && Usage.statements(body) <= MOST_STATEMENTS
        && Usage.count(body, Code.For.class::isInstance) == 1
        && !Usage.contains(body, code -> !isPlain(code, kernel.ranges().getFirst()));
  }

  private static boolean isPlain(Code code, Code.Range range) {
    return switch (code) {
      case Code.For loop -> loop.from().equals(range.start()) && loop.to().equals(range.end());
      case Code.Assign _, Code.Store _, Code.Check _ -> true;
      default -> false;
    };
  }
}
