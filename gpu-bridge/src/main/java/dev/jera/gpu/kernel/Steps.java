package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Atomic;
import dev.jera.gpu.kernel.Step.Carve;
import dev.jera.gpu.kernel.Step.Fail;
import dev.jera.gpu.kernel.Step.If;
import dev.jera.gpu.kernel.Step.Leave;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Point;
import dev.jera.gpu.kernel.Step.Region;
import dev.jera.gpu.kernel.Step.Repeat;
import dev.jera.gpu.kernel.Step.Reserve;
import dev.jera.gpu.kernel.Step.Shuffle;
import dev.jera.gpu.kernel.Step.Store;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Step.Wait;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Traversals of steps. */
public final class Steps {
  private Steps() {}

  /** Visits every step, each before those within it. */
  public static void walk(List<Step> steps, Consumer<Step> visit) {
    for (Step step : steps) {
      visit.accept(step);
      bodies(step).forEach(body -> walk(body, visit));
    }
  }

  /** Whether the step, or any within it, passes the test. */
  public static boolean contains(Step step, Predicate<Step> test) {
    if (test.test(step)) {
      return true;
    }
    for (List<Step> body : bodies(step)) {
      if (contains(body, test)) {
        return true;
      }
    }
    return false;
  }

  public static boolean contains(List<Step> steps, Predicate<Step> test) {
    for (Step step : steps) {
      if (contains(step, test)) {
        return true;
      }
    }
    return false;
  }

  static List<List<Step>> bodies(Step step) {
    return switch (step) {
      case If branch -> List.of(branch.then(), branch.otherwise());
      case Repeat loop -> List.of(loop.body());
      case Region region -> List.of(region.body());
      case Assign _, Point _, Carve _, Reserve _, Load _, Store _, Atomic _ -> List.of();
      case Shuffle _, Vote _, Wait _, Fail _, Leave _ -> List.of();
    };
  }

  /** The step with each list of steps directly within it changed. */
  public static Step withBodies(Step step, UnaryOperator<List<Step>> change) {
    return switch (step) {
      case If old ->
          new If(old.condition(), change.apply(old.then()), change.apply(old.otherwise()));
      case Repeat old -> new Repeat(change.apply(old.body()), old.condition());
      case Region old -> new Region(old.label(), change.apply(old.body()));
      case Assign _, Point _, Carve _, Reserve _, Load _, Store _, Atomic _ -> step;
      case Shuffle _, Vote _, Wait _, Fail _, Leave _ -> step;
    };
  }

  /** The operands of the step itself. */
  public static List<Term> operands(Step step) {
    return switch (step) {
      case Assign(_, Term value) ->
          value instanceof Term.Apply apply ? apply.operands() : List.of(value);
      case Carve carve -> List.of(carve.offset());
      case Load load -> List.of(load.address().index());
      case Store store -> Lists.concat(List.of(store.address().index()), store.values());
      case Atomic atomic -> Lists.concat(List.of(atomic.address().index()), atomic.operands());
      case Shuffle shuffle -> List.of(shuffle.value(), shuffle.lane());
      case Vote vote -> List.of(vote.condition());
      case Fail check -> check.values();
      case If branch -> List.of(branch.condition());
      case Repeat loop -> List.of(loop.condition());
      case Point _, Reserve _, Wait _, Region _, Leave _ -> List.of();
    };
  }

  /** The locals that the step itself assigns. */
  static List<Local> results(Step step) {
    return switch (step) {
      case Assign assign -> List.of(assign.target());
      case Load load -> load.targets();
      case Atomic atomic -> atomic.old();
      case Shuffle shuffle -> List.of(shuffle.target());
      case Vote vote -> List.of(vote.target());
      case Point _, Carve _, Reserve _, Store _, Wait _, Fail _ -> List.of();
      case If _, Repeat _, Region _, Leave _ -> List.of();
    };
  }

  /** The memory that the step itself reads or writes, if any. */
  static @Nullable Address address(Step step) {
    return switch (step) {
      case Load load -> load.address();
      case Store store -> store.address();
      case Atomic atomic -> atomic.address();
      case Assign _, Point _, Carve _, Reserve _, Shuffle _, Vote _, Wait _ -> null;
      case Fail _, If _, Repeat _, Region _, Leave _ -> null;
    };
  }
}
