package dev.jera.lower;

import dev.jera.imp.Code;
import dev.jera.imp.Code.Alias;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Call;
import dev.jera.imp.Code.Combine;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.GridLaunch;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.Launch;
import dev.jera.imp.Code.Mark;
import dev.jera.imp.Code.Release;
import dev.jera.imp.Code.Serial;
import dev.jera.imp.Code.While;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Frees blocks after their last use, so that the next allocation can have their memory.
 *
 * <p>Which block a pointer names can depend on branches and loops, so nothing is freed by name.
 * Each procedure, loop and kernel marks the stack of blocks as it starts, and before allocating
 * releases everything above its mark that no pointer still in use names.
 */
final class Lifetimes extends CodeRewriter {
  /** For each pointer, the position of the last statement that reads it. */
  private final Map<Slot, Integer> lastRead = new HashMap<>();

  private int position;

  /** The pointers that certainly have a value here, and may yet be read. */
  private Set<Pointer> assigned = new LinkedHashSet<>();

  private Region region;

  /** The code under one mark. */
  private static final class Region {
    final Local mark = new Local("mark", Primitive.I64);
    final Set<Slot> written;
    boolean mayHoldGarbage;
    boolean released;

    Region(List<Code> body, boolean repeats) {
      this.written = Usage.of(body).written();
      this.mayHoldGarbage = repeats;
    }
  }

  private Lifetimes(Procedure procedure) {
    region = new Region(procedure.body(), false);
    new CodeWalker() {
      private int at;

      @Override
      public void code(Code code) {
        at++;
        super.code(code);
      }

      @Override
      protected void read(Slot slot) {
        if (slot instanceof Pointer) {
          lastRead.put(slot, at);
        }
      }
    }.block(procedure.body());
    procedure.results().forEach(result -> lastRead.put(result, Integer.MAX_VALUE));
  }

  static Procedure run(Procedure procedure) {
    return new Lifetimes(procedure).plan(procedure);
  }

  private Procedure plan(Procedure procedure) {
    List<Code> body =
        out.block(
            () -> {
              procedure.body().forEach(this::code);
              position++;
              if (allocates(procedure.body())) {
                releaseGarbage();
              }
            });
    return procedure.withBody(marked(body));
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  public void code(Code code) {
    position++;
    boolean allocates = allocates(List.of(code));
    if (allocates) {
      releaseGarbage();
    }
    switch (code) {
      case For _, While _ -> out.emit(within(code, true));
      case Launch _, GridLaunch _ -> out.emit(within(code, false));
      case If branch -> branch(branch);
      case Alias alias -> assign(code, List.of(alias.target()));
      case Allocate allocate -> assign(code, List.of(allocate.target()));
      case Call call -> assign(code, call.results());
      default -> super.code(code);
    }
    region.mayHoldGarbage |= allocates && !(code instanceof Allocate || code instanceof Call);
  }

  private void assign(Code code, List<? extends Slot> targets) {
    out.emit(code);
    for (Slot target : targets) {
      if (target instanceof Pointer pointer) {
        assigned.add(pointer);
      }
    }
  }

  private void branch(If branch) {
    Set<Pointer> before = assigned;
    boolean garbageBefore = region.mayHoldGarbage;
    assigned = new LinkedHashSet<>(before);
    List<Code> then = block(branch.then());
    Set<Pointer> afterThen = assigned;
    boolean garbageAfterThen = region.mayHoldGarbage;
    assigned = before;
    region.mayHoldGarbage = garbageBefore;
    List<Code> otherwise = block(branch.otherwise());
    region.mayHoldGarbage |= garbageAfterThen;
    assigned.retainAll(afterThen);
    out.emit(new If(branch.condition(), then, otherwise));
  }

  /** Rewrites a loop or a kernel under a mark of its own. */
  private List<Code> within(Code code, boolean repeats) {
    Region outer = region;
    Set<Pointer> before = assigned;
    region = new Region(List.of(code), repeats);
    assigned = new LinkedHashSet<>(Lists.filter(before, region.written::contains));
    List<Code> rewritten =
        switch (copy(code)) {
          case Launch launch ->
              List.of(
                  new Launch(
                      launch.kernel(), launch.ranges(), launch.work(), marked(launch.body())));
          case GridLaunch _ -> List.of(code);
          case Code loop -> marked(List.of(loop));
        };
    region = outer;
    assigned = before;
    return rewritten;
  }

  private List<Code> marked(List<Code> body) {
    return region.released ? Lists.concat(List.of(new Mark(region.mark)), body) : body;
  }

  private void releaseGarbage() {
    boolean died = assigned.removeIf(pointer -> lastRead.getOrDefault(pointer, 0) < position);
    if (died || region.mayHoldGarbage) {
      out.emit(new Release(region.mark, List.copyOf(assigned)));
      region.released = true;
      region.mayHoldGarbage = false;
    }
  }

  /**
   * Whether the code may add to the stack of the one who runs it. Kernels have stacks of their own.
   */
  private static boolean allocates(List<Code> block) {
    return block.stream()
        .anyMatch(
            code ->
                switch (code) {
                  case Allocate _ -> true;
                  case Call call -> call.results().stream().anyMatch(Pointer.class::isInstance);
                  case If branch -> allocates(branch.then()) || allocates(branch.otherwise());
                  case For loop -> allocates(loop.body());
                  case While loop -> allocates(loop.body());
                  case Serial serial -> allocates(serial.body());
                  case Combine combine -> allocates(combine.fold().step());
                  default -> false;
                });
  }
}
