package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Assigns a variable where its next value is chosen, in place of copying that in afterwards. A side
 * of a branch that leaves a loop's state as it is then has nothing to do, where in lanes it would
 * blend every part of the state.
 */
final class Coalescer extends CodeRewriter {
  /** How many statements back a value may have been chosen. */
  private static final int REACH = 200;

  private final Census census;

  private Coalescer(Census census) {
    this.census = census;
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Coalescer(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public List<Code> block(List<Code> block) {
    var rest = new ArrayList<>(block);
    for (int i = rest.size() - 1; i > 0; i--) {
      if (rest.get(i) instanceof Code.Assign(Local target, Local source)
          && target != source
          && census.reads(source) == 1
          && new Move(target, source).coalesce(rest.subList(Math.max(0, i - REACH), i))) {
        rest.remove(i);
      }
    }
    rest.removeIf(
        code -> code instanceof Code.Assign(Local target, Local source) && target == source);
    return super.block(rest);
  }

  /** A copy of a value that has no other use. */
  private final class Move {
    private final Local target;
    private final Local source;
    private boolean obstructed;

    Move(Local target, Local source) {
      this.target = target;
      this.source = source;
    }

    /** Has the statements before the copy assign the target, if they can. */
    boolean coalesce(List<Code> before) {
      int first = before.size() - 1;
      while (first >= 0 && writes(List.of(before.get(first))) == 0) {
        first--;
      }
      if (first < 0 || writes(List.of(before.get(first))) != census.writes(source)) {
        return false;
      }
      Code choice = before.get(first);
      boolean isComputed =
          choice instanceof Code.Assign assign && !(assign.value() instanceof Local);
      if (isComputed || !settles(before.subList(first, before.size()), false) || obstructed) {
        return false;
      }
      before.set(first, redirect(choice));
      return true;
    }

    private int writes(List<Code> block) {
      int count = 0;
      for (Code code : block) {
        if (code instanceof Code.If branch) {
          count += writes(branch.then()) + writes(branch.otherwise());
        } else if (code instanceof Code.Assign assign && assign.target() == source) {
          count++;
        }
      }
      return count;
    }

    /** Whether every path assigns the source. None may use the target once it has. */
    private boolean settles(List<Code> block, boolean already) {
      boolean assigned = already;
      for (Code code : block) {
        if (assigned) {
          Usage usage = Usage.of(List.of(code));
          obstructed |= usage.read().contains(target) || usage.written().contains(target);
        } else if (code instanceof Code.If branch) {
          assigned = settles(branch.then(), false);
          obstructed |= assigned != settles(branch.otherwise(), false);
        } else {
          assigned = code instanceof Code.Assign assign && assign.target() == source;
        }
      }
      return assigned;
    }

    private Code redirect(Code code) {
      return switch (code) {
        case Code.If branch ->
            new Code.If(
                branch.condition(),
                Lists.map(branch.then(), this::redirect),
                Lists.map(branch.otherwise(), this::redirect));
        case Code.Assign assign when assign.target() == source ->
            new Code.Assign(target, assign.value());
        default -> code;
      };
    }
  }
}
