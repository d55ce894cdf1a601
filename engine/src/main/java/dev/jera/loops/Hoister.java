package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves what a loop does not change to before it. Arithmetic that cannot fail moves from anywhere
 * in the body. A check, a load or a division moves only if the first turn is sure to reach it, and
 * nothing leaves a kernel.
 */
final class Hoister extends Reasoner {
  private Hoister(Census census) {
    super(census);
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Hoister(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  protected void loop(Code.For loop) {
    Code.For inner = loop.withBody(body(loop));
    boolean turns = facts.proves(loop.from(), 1, loop.to());
    boolean guarded = !turns && startsWithFixedCheck(inner);
    var motion = new Motion(inner, inner.body(), turns || guarded);
    List<Code> body = motion.block(inner.body());
    List<Code> whole = Lists.concat(motion.moved, List.of(loop.withBody(body)));
    out.when(guarded ? Terms.less(loop.from(), loop.to()) : Terms.TRUE, () -> out.emit(whole));
  }

  /** What stands behind such a check can move only with it, and so only if the loop turns. */
  private static boolean startsWithFixedCheck(Code.For loop) {
    Set<Slot> varying = Usage.of(List.of(loop)).written();
    for (Code code : loop.body()) {
      if (!(code instanceof Code.Assign assign)) {
        return code instanceof Code.Check && readsNone(code, varying);
      } else if (readsNone(code, varying)) {
        varying.remove(assign.target());
      }
    }
    return false;
  }

  private static boolean readsNone(Code code, Set<Slot> slots) {
    return Collections.disjoint(Usage.of(List.of(code)).read(), slots);
  }

  @Override
  protected void repeat(Code.While loop) {
    var inner = (Code.While) out.block(() -> super.repeat(loop)).getFirst();
    var motion = new Motion(inner, inner.body(), false);
    List<Code> body = motion.block(inner.body());
    out.emit(motion.moved);
    out.emit(new Code.While(loop.condition(), body));
  }

  private final class Motion extends CodeRewriter {
    private final Code loop;
    private final List<Code> body;
    private final Set<Slot> varying;
    private final List<Code> moved = new ArrayList<>();
    private final Map<Term, Local> names = new HashMap<>();
    private final Map<Pointer, Boolean> unchanged = new HashMap<>();

    /** Whether the first turn gets here, past no check and with memory as it was. */
    private boolean reached;

    Motion(Code loop, List<Code> body, boolean turns) {
      this.loop = loop;
      this.body = body;
      this.varying = Usage.of(List.of(loop)).written();
      this.reached = turns;
    }

    @Override
    public void code(Code code) {
      if (reached
          && code instanceof Code.Check check
          && isMovable(check.condition())
          && check.values().stream().allMatch(this::isMovable)) {
        moved.add(check);
        return;
      }
      reached &= code instanceof Code.Assign;
      if (code instanceof Code.Assign assign
          && census.isSingle(assign.target())
          && isMovable(assign.value())) {
        moved.add(assign);
        varying.remove(assign.target());
      } else if (code instanceof Code.Launch
          || code instanceof Code.GridLaunch
          || code instanceof Code.While) {
        out.emit(code);
      } else if (code instanceof Code.For inner) {
        // What could move has already come out of it.
        out.emit(between(inner, term(inner.from()), term(inner.to())));
      } else {
        super.code(code);
      }
    }

    @Override
    public Fold fold(Fold fold) {
      return fold;
    }

    @Override
    public Term term(Term term) {
      if (!(term instanceof Term.Apply || term instanceof Term.Load) || !isMovable(term)) {
        return super.term(term);
      }
      return names.computeIfAbsent(
          term,
          _ -> {
            var local = new Local("fixed", term.type());
            moved.add(new Code.Assign(local, term));
            return local;
          });
    }

    private boolean isMovable(Term term) {
      return Parts.everywhere(
          term,
          part ->
              switch (part) {
                case Local local -> !varying.contains(local);
                case Term.Load load ->
                    reached && unchanged.computeIfAbsent(load.pointer(), this::isUnchanged);
                case Term.Apply _, Term.Literal _, Term.Query _ -> reached || Parts.isTotal(part);
              });
    }

    /** Whether each turn starts with the same contents, wherever it reads before it writes. */
    private boolean isUnchanged(Pointer pointer) {
      boolean isolated =
          loop instanceof Code.For each && each.independent() && !each.scratch().contains(pointer);
      return !varying.contains(pointer)
          && !Usage.contains(
              body,
              code ->
                  switch (code) {
                    case Code.Store store ->
                        !isolated && store.pointer().element() == pointer.element();
                    case Code.Atomic _, Code.Synchronise _, Code.Call _ -> true;
                    default -> false;
                  });
    }
  }
}
