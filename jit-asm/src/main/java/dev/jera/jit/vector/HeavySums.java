package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.jit.vector.analysis.ScalarCosts;
import dev.jera.jit.vector.analysis.Survey;
import dev.jera.jit.vector.reshape.Carry;
import java.util.List;

/**
 * Keeps a float reduction in sequential order where each of its terms takes much work. Adding them
 * one by one then costs little, and the loop may have any number of lanes: see Note [Pinned loops].
 */
final class HeavySums extends CodeRewriter {
  private static final double LEAST_COST = 1500;

  private final ScalarCosts costs;

  private HeavySums(List<Code> kernel) {
    this.costs = new ScalarCosts(Survey.of(kernel));
  }

  static Code.Launch order(Code.Launch kernel) {
    return (Code.Launch) new HeavySums(kernel.body()).copy(kernel);
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.For loop && isHeavy(loop)) {
      out.emit(loop.withBody(out.block(() -> loop.body().forEach(this::order))));
    } else {
      super.code(code);
    }
  }

  private boolean isHeavy(Code.For loop) {
    return Carry.folds(loop).stream().anyMatch(Carry::needsMirror)
        && costs.block(loop.body()) >= LEAST_COST;
  }

  private void order(Code code) {
    if (code instanceof Code.Combine combine && Carry.needsMirror(combine.fold())) {
      Fold old = combine.fold();
      var ordered =
          new Fold(old.accumulators(), old.operands(), old.neutral(), old.step(), false, false);
      out.emit(new Code.Combine(ordered, combine.values()));
    } else {
      code(code);
    }
  }
}
