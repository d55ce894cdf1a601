package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Routine;
import dev.jera.loops.Nests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One attempt to spread a procedure or kernel over methods that HotSpot will compile.
 *
 * <p>Steps that outweigh the budget are grouped into parts, and each part becomes a method. A
 * statement is opened up only if it is too heavy alone, so inner loops stay whole. A rehearsal
 * finds the slots that several parts use; those live in an array of words that all parts share, and
 * the rest in JVM variables. Weights are estimates, so each method is then measured, and if any is
 * too large the whole is done again on a smaller budget.
 *
 * <p>In code with many loops, each small nest is a part too. HotSpot takes seconds over a method
 * with dozens of loops, and compiles it again from within each one that runs long.
 */
final class Split {
  private static final long FIRST_BUDGET = 5000;
  private static final int PART_WEIGHT = 12;
  private static final int OPENINGS_PER_METHOD = 64;
  private static final int MANY_LOOPS = 13;
  private static final int SMALL_NEST = 3;

  private final Linkage linkage;
  private final Foreign foreign;
  private final String name;
  private final Weights weights;
  private final long budget;
  private final Map<Slot, Integer> shared = new HashMap<>();
  private final Map<ScalarEmitter, Long> spent = new HashMap<>();
  private final List<ScalarEmitter> rehearsed = new ArrayList<>();
  private boolean isKernel;
  private boolean rehearsing;
  private boolean nestsApart;
  private boolean fits = true;

  private Split(
      Linkage linkage,
      Foreign foreign,
      String name,
      Weights weights,
      long budget,
      boolean nestsApart) {
    this.linkage = linkage;
    this.foreign = foreign;
    this.name = name;
    this.weights = weights;
    this.budget = budget;
    this.nestsApart = nestsApart;
  }

  /** Puts everything into one method, however large. */
  static Split whole(Linkage linkage, Foreign foreign, String name) {
    return new Split(linkage, foreign, name, new Weights(), Long.MAX_VALUE, false);
  }

  /** Emits a body that has so many long loops, and gives the method that begins it. */
  static <T> MethodBuilder<T> emit(
      Linkage linkage,
      Foreign foreign,
      String name,
      int loops,
      Supplier<MethodBuilder<T>> methods,
      Consumer<ScalarEmitter> body) {
    boolean nestsApart = loops >= MANY_LOOPS;
    var weights = new Weights();
    for (long budget = nestsApart ? FIRST_BUDGET : Long.MAX_VALUE;
        budget >= FIRST_BUDGET / 16;
        budget = Math.min(FIRST_BUDGET, budget / 2)) {
      var split = new Split(linkage, foreign, name, weights, budget, nestsApart);
      if (budget != Long.MAX_VALUE) {
        split.rehearse(methods.get(), body);
      }
      MethodBuilder<T> method = split.begin(methods.get(), body);
      if (split.fits && method.fits()) {
        return method;
      }
    }
    throw new IllegalStateException("a statement of " + name + " fills a method");
  }

  <T> MethodBuilder<T> begin(MethodBuilder<T> method, Consumer<ScalarEmitter> body) {
    isKernel = method.face() == BoxCode.class;
    Variable frame = method.variable(long[].class);
    if (budget != Long.MAX_VALUE) {
      method.set(frame, Expression.newArray(long.class, Expression.of(shared.size())));
    }
    body.accept(emitter(method, frame));
    return method;
  }

  Linkage linkage() {
    return linkage;
  }

  /** A kernel has its own copies of the globals that it reads. */
  boolean isKernel() {
    return isKernel;
  }

  Foreign foreign() {
    return foreign;
  }

  Weights weights() {
    return weights;
  }

  /** The positions in the frame of the slots that are not JVM variables. */
  Map<Slot, Integer> shared() {
    return shared;
  }

  /** Whether code of this weight is emitted in place. */
  boolean holds(long weight) {
    return weight <= budget;
  }

  /** Emits the steps in order, in place or as calls of parts. */
  void sequence(ScalarEmitter emitter, List<Step> steps) {
    long weight = 0;
    long opened = 0;
    for (Step step : steps) {
      weight += step.weight();
      opened += holds(step.weight()) ? step.weight() : budget / OPENINGS_PER_METHOD;
    }
    if (holds(weight) || hasRoom(emitter, opened)) {
      steps.forEach(step -> step.emit().accept(emitter));
      return;
    }
    List<Step> calls = new ArrayList<>();
    for (int start = 0, end; start < steps.size(); start = end) {
      weight = steps.get(start).weight();
      for (end = start + 1; end < steps.size(); end++) {
        weight += steps.get(end).weight();
        if (weight > budget) {
          break;
        }
      }
      List<Step> part = steps.subList(start, end);
      calls.add(new Step(PART_WEIGHT, caller -> call(caller, part)));
    }
    sequence(emitter, calls);
  }

  /** Emits a loop in place, or as a part of its own if it is a small nest among many. */
  void loop(ScalarEmitter emitter, Code loop, Consumer<ScalarEmitter> emit) {
    int loops = nestsApart ? Nests.longLoops(List.of(loop)) : 0;
    Consumer<ScalarEmitter> whole = part -> part.homes().borrowing(loop, () -> emit.accept(part));
    if (loops == 0) {
      whole.accept(emitter);
    } else if (loops > SMALL_NEST) {
      emit.accept(emitter);
    } else {
      nestsApart = false;
      call(emitter, List.of(new Step(weights.of(loop), whole)));
      nestsApart = true;
    }
  }

  /** A long chain of nested branches would otherwise take a method for each. */
  private boolean hasRoom(ScalarEmitter emitter, long weight) {
    boolean hasRoom = spent.getOrDefault(emitter, 0L) + weight <= budget / 4;
    if (hasRoom) {
      spent.merge(emitter, weight, Long::sum);
    }
    return hasRoom;
  }

  private void call(ScalarEmitter caller, List<Step> part) {
    MethodBuilder<Routine> method = linkage.assembly().method(name, Routine.class);
    ScalarEmitter emitter = emitter(method, method.parameter(1));
    part.forEach(step -> step.emit().accept(emitter));
    if (!rehearsing) {
      fits = fits && method.fits();
      if (fits) {
        Expression routine = caller.method().constant(Routine.class, method.load());
        caller.method().run(routine.invoke("run", caller.strand(), caller.homes().frame()));
      }
    }
  }

  private ScalarEmitter emitter(MethodBuilder<?> method, Variable frame) {
    var emitter = new ScalarEmitter(this, method, new Homes(this, method, frame));
    if (rehearsing) {
      rehearsed.add(emitter);
    }
    return emitter;
  }

  private void rehearse(MethodBuilder<?> method, Consumer<ScalarEmitter> body) {
    rehearsing = true;
    begin(method, body);
    rehearsing = false;
    Set<Slot> seen = new HashSet<>();
    for (ScalarEmitter emitter : rehearsed) {
      emitter
          .homes()
          .variables()
          .forEach(
              (slot, variable) -> {
                // What is read early may come from an earlier run of the same part.
                if (!seen.add(slot) || variable.isReadEarly()) {
                  shared.putIfAbsent(slot, shared.size());
                }
              });
    }
    rehearsed.clear();
  }
}
