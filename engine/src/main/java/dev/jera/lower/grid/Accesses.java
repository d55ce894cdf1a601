package dev.jera.lower.grid;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How a point's accesses to memory move with its indices. It steers choices, never results. */
final class Accesses extends CodeWalker {
  private static final int WIDEST_BYTES = 16;

  /** The most statements that a thread is given several points of at once. */
  private static final int GROUP_STATEMENTS = 1600;

  private final Map<Local, Motion> motions = new HashMap<>();
  private final List<Access> accesses = new ArrayList<>();
  private int statements;
  private boolean loops;
  private boolean heavy;

  /**
   * How a value moves.
   *
   * @param indices those that it depends on
   * @param steps those that mostly add one to it
   */
  record Motion(Set<Local> indices, Set<Local> steps) {
    static final Motion NONE = new Motion(Set.of(), Set.of());
  }

  private record Access(Motion index, int bytes, boolean loads) {}

  Accesses(Point point) {
    point.indices.forEach(index -> motions.put(index, new Motion(Set.of(index), Set.of(index))));
    block(point.whole);
  }

  @Override
  public void code(Code code) {
    statements++;
    loops |= code instanceof Code.For;
    heavy |= code instanceof Code.While || code instanceof Code.Allocate;
    super.code(code);
    if (code instanceof Code.Assign(Local target, Term value)) {
      motions.put(target, motion(value));
    } else if (code instanceof Code.Store(Pointer pointer, Term index, _)) {
      accesses.add(new Access(motion(index), pointer.element().bytes(), false));
    }
  }

  @Override
  public void term(Term term) {
    super.term(term);
    if (term instanceof Term.Load(Pointer pointer, Term index)) {
      accesses.add(new Access(motion(index), pointer.element().bytes(), true));
    }
  }

  Motion motion(Term term) {
    return switch (term) {
      case Local local -> motions.getOrDefault(local, Motion.NONE);
      case Term.Load load -> new Motion(motion(load.index()).indices(), Set.of());
      case Term.Literal _, Term.Query _ -> Motion.NONE;
      case Term.Apply apply -> {
        var indices = new HashSet<Local>();
        var steps = new HashSet<Local>();
        for (Term operand : apply.operands()) {
          Motion motion = motion(operand);
          indices.addAll(motion.indices());
          steps.addAll(motion.steps());
        }
        yield switch (apply.operator()) {
          case ADD, SUBTRACT, MIN, MAX, MODULO, REMAINDER, SELECT, CONVERT ->
              new Motion(indices, steps);
          default -> new Motion(indices, Set.of());
        };
      }
    };
  }

  /** How many loads step along one index and also move with another, which may be the same. */
  long loadsAlong(Local step, Local other) {
    return accesses.stream()
        .filter(
            access ->
                access.loads()
                    && access.index().steps().contains(step)
                    && access.index().indices().contains(other))
        .count();
  }

  boolean hasLoops() {
    return loops;
  }

  /** Whether the point is short and straight, so that memory is what limits it. */
  boolean isLight() {
    return !loops && !heavy && statements * 8 <= GROUP_STATEMENTS;
  }

  /** How many neighbours along an index a thread should take, for its accesses to be wide ones. */
  int neighbours(Local index) {
    int narrowest =
        accesses.stream()
            .filter(access -> access.index().steps().contains(index) && (access.loads() || !loops))
            .mapToInt(Access::bytes)
            .min()
            .orElse(WIDEST_BYTES);
    int affordable = Math.max(1, Integer.highestOneBit(GROUP_STATEMENTS / Math.max(1, statements)));
    return heavy
        ? 1
        : Math.min(WIDEST_BYTES / narrowest, loops ? Math.min(4, affordable) : affordable);
  }
}
