package dev.jera.gpu.opencl;

import static java.util.Objects.requireNonNull;

import dev.jera.gpu.kernel.Step;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.If;
import dev.jera.gpu.kernel.Step.Leave;
import dev.jera.gpu.kernel.Step.Region;
import dev.jera.gpu.kernel.Step.Repeat;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Steps;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes every barrier out of the branches around it, and lets no jump pass one. Flags then say
 * which of the stretches between barriers run.
 *
 * <p>PoCL runs a block's threads as a loop over each stretch. It copies the code that follows a
 * conditional barrier, and may then crash, or send all threads the way that one has taken.
 */
final class UnconditionalBarriers {
  /** For each region that holds a barrier, whether it has not been left. */
  private final Map<Integer, Local> inside = new HashMap<>();

  /** The kernel's own labels count up from zero, so these count from the other end. */
  private int label = Integer.MAX_VALUE;

  private UnconditionalBarriers() {}

  static List<Step> run(List<Step> body) {
    return new UnconditionalBarriers().flatten(body, List.of());
  }

  /** Steps that have no effect unless all the flags hold. */
  private List<Step> flatten(List<Step> body, List<Local> flags) {
    var out = new ArrayList<Step>();
    int start = 0;
    for (int i = 0; i <= body.size(); i++) {
      if (i == body.size() || Steps.contains(body.get(i), UnconditionalBarriers::meets)) {
        if (start < i) {
          int end = label--;
          out.addAll(under(flags, new Region(end, redirect(body.subList(start, i), end))));
        }
        if (i < body.size()) {
          flatten(body.get(i), flags, out);
        }
        start = i + 1;
      }
    }
    return out;
  }

  private void flatten(Step step, List<Local> flags, List<Step> out) {
    switch (step) {
      case If(Term condition, List<Step> then, List<Step> otherwise) -> {
        Local holds = flag(flags, condition, out);
        Local fails = flag(flags, Terms.not(condition), out);
        out.addAll(flatten(then, Lists.concat(flags, List.of(holds))));
        out.addAll(flatten(otherwise, Lists.concat(flags, List.of(fails))));
      }
      case Repeat(List<Step> body, Term condition) -> {
        var turn = new ArrayList<>(flatten(body, flags));
        Local again = flag(flags, condition, turn);
        turn.add(Step.BARRIER);
        out.add(new Repeat(turn, again));
      }
      case Region(int number, List<Step> body) -> {
        Local running = flag(List.of(), Terms.TRUE, out);
        inside.put(number, running);
        out.addAll(flatten(body, Lists.concat(flags, List.of(running))));
      }
      case Vote(Local target, Term condition, boolean wholeBlock) ->
          out.add(new Vote(target, flag(flags, condition, out), wholeBlock));
      default -> out.add(step);
    }
  }

  /** A jump out of a region with barriers lowers its flag, and goes only to the given label. */
  private List<Step> redirect(List<Step> stretch, int end) {
    return Lists.flatMap(
        stretch,
        (Step step) ->
            step instanceof Leave(int number) && inside.containsKey(number)
                ? List.of(
                    new Assign(requireNonNull(inside.get(number)), Terms.FALSE), new Leave(end))
                : List.of(Steps.withBodies(step, inner -> redirect(inner, end))));
  }

  /** Whether the flags and the condition hold. The condition has no value unless the flags do. */
  private static Local flag(List<Local> flags, Term condition, List<Step> out) {
    var flag = new Local("flag", Primitive.BOOL);
    out.add(new Assign(flag, Terms.FALSE));
    out.addAll(under(flags, new Assign(flag, condition)));
    return flag;
  }

  private static List<Step> under(List<Local> flags, Step step) {
    return flags.isEmpty()
        ? List.of(step)
        : List.of(new If(flags.getFirst(), under(Lists.drop(flags, 1), step), List.of()));
  }

  private static boolean meets(Step step) {
    return step.equals(Step.BARRIER) || (step instanceof Vote vote && vote.wholeBlock());
  }
}
