package dev.jera.lower;

import dev.jera.imp.Code;
import dev.jera.imp.Code.Alias;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Call;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.GridLaunch;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.Launch;
import dev.jera.imp.Code.While;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves an allocation out of the loops in which its size stays the same and its block does not
 * outlive an iteration. Loops that launch kernels keep theirs: there the pool is cheap by
 * comparison, and blocks that are freed after their last use can share memory.
 */
final class AllocationHoisting extends CodeRewriter {

  private final Set<Slot> written = new HashSet<>();

  /** The constructs around the current statement, innermost first. */
  private final Deque<Enclosure> enclosures = new ArrayDeque<>();

  /**
   * A construct, the allocations that may leave it, those that have, and those that stop outside
   * it.
   */
  private record Enclosure(
      boolean isLoop, Predicate<Allocate> lets, List<Pointer> left, List<Code> before) {}

  private AllocationHoisting() {}

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new AllocationHoisting().block(procedure.body()));
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Allocate allocate -> allocate(allocate);
      case Alias alias -> {
        written.add(alias.target());
        out.emit(alias);
      }
      case For _, While _ -> enclose(code, true, mayLeave(code));
      case Launch _ -> enclose(code, false, _ -> false);
      case GridLaunch _ -> out.emit(code);
      // A size that a branch guards may be absurd.
      case If _ ->
          enclose(
              code,
              false,
              allocate -> allocate.shape().stream().allMatch(Term.Literal.class::isInstance));
      default -> super.code(code);
    }
  }

  private void enclose(Code code, boolean isLoop, Predicate<Allocate> lets) {
    if (!Usage.contains(List.of(code), Allocate.class::isInstance)) {
      out.emit(code);
      return;
    }
    var enclosure = new Enclosure(isLoop, lets, new ArrayList<>(), new ArrayList<>());
    enclosures.push(enclosure);
    Code copy = copy(code);
    enclosures.pop();
    out.emit(enclosure.before());
    out.emit(
        copy instanceof For loop
            ? new For(
                loop.index(),
                loop.from(),
                loop.to(),
                loop.independent(),
                enclosure.left(),
                loop.body())
            : copy);
  }

  private void allocate(Allocate allocate) {
    List<Enclosure> crossed =
        enclosures.stream().takeWhile(around -> around.lets().test(allocate)).toList();
    while (!crossed.isEmpty() && !crossed.getLast().isLoop()) {
      crossed = crossed.subList(0, crossed.size() - 1);
    }
    if (crossed.isEmpty()) {
      out.emit(allocate);
      return;
    }
    crossed.forEach(around -> around.left().add(allocate.target()));
    // It now comes before the check that its sizes are not negative.
    List<Term> shape =
        Lists.map(
            allocate.shape(),
            size ->
                size instanceof Term.Literal(Constant value) && value.bits() >= 0
                    ? size
                    : Terms.max(size, Terms.ZERO));
    crossed.getLast().before().add(new Allocate(allocate.target(), shape));
  }

  private Predicate<Allocate> mayLeave(Code loop) {
    List<Code> block = List.of(loop);
    if (Usage.contains(block, code -> code instanceof Launch || code instanceof GridLaunch)) {
      return _ -> false;
    }
    Set<Slot> changing = Usage.of(block).written();
    Set<Slot> outliving = sources(loop, Lists.filter(changing, written::contains));
    return allocate ->
        !outliving.contains(allocate.target())
            && Collections.disjoint(
                changing, Usage.in(walker -> walker.terms(allocate.shape())).read());
  }

  /** The pointers whose blocks may reach those that the loop carries. */
  private static Set<Slot> sources(Code loop, List<Slot> carried) {
    var inflows = new HashMap<Slot, List<Slot>>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        switch (code) {
          case Alias alias -> flow(List.of(alias.source()), alias.target());
          case Call call -> call.results().forEach(result -> flow(call.arguments(), result));
          default -> super.code(code);
        }
      }

      private void flow(List<Slot> from, Slot to) {
        inflows.computeIfAbsent(to, _ -> new ArrayList<>()).addAll(from);
      }
    }.code(loop);
    var reached = new HashSet<Slot>();
    var pending = new ArrayDeque<>(carried);
    while (!pending.isEmpty()) {
      Slot slot = pending.pop();
      if (reached.add(slot)) {
        pending.addAll(inflows.getOrDefault(slot, List.of()));
      }
    }
    return reached;
  }
}
