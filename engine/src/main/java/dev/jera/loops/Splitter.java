package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives a loop an {@link Interior} for the indices where its assumptions hold. The other indices
 * run the original body, in their turn, so a failure is the one that the original meets.
 *
 * <p>Loops are taken from the outside in, so that a check is tested as rarely as it can be. Only an
 * interior is split further, so a nest grows by one copy for each level, and two for the last.
 */
final class Splitter extends Reasoner {
  private static final int MOST_STATEMENTS = 1000;
  private static final int MOST_PEELED_STATEMENTS = 500;

  private final Set<Local> counters = new HashSet<>();

  private Splitter(Census census) {
    super(census);
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Splitter(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  protected void loop(Code.For loop) {
    counters.add(loop.index());
    split(loop, false);
    counters.remove(loop.index());
  }

  private void split(Code.For loop, boolean beyond) {
    int size = Usage.statements(loop.body());
    if (size > MOST_STATEMENTS || Nests.turns(loop) <= Nests.SHORT || Nests.launches(loop.body())) {
      super.loop(loop);
      return;
    }
    boolean peels = size <= MOST_PEELED_STATEMENTS && Nests.isLeaf(loop.body());
    var assumptions = new Assumptions(loop, census, facts, beyond);
    Code.For interior =
        loop.withBody(
            new Interior(loop, census, facts, assumptions, peels, counters).block(loop.body()));
    if (!assumptions.areWorthwhile()) {
      super.loop(loop);
      return;
    }
    Local from = name("from", loop.from());
    Local to = name("to", loop.to());
    Term guard = assumptions.guard(from, to);
    if (assumptions.hasEdges()) {
      peel(loop, interior, assumptions, guard, from, to);
    } else {
      Term runs = Terms.and(guard, Terms.less(loop.from(), loop.to()));
      List<Code> fast = facts.scope(() -> out.block(() -> enter(runs, interior)));
      out.emit(new Code.If(runs, fast, List.of(inOrder(Copier.copy(census, loop)))));
    }
  }

  private void enter(Term guard, Code.For interior) {
    facts.assume(guard, true);
    super.loop(interior);
  }

  private void peel(
      Code.For loop, Code.For interior, Assumptions assumptions, Term guard, Local from, Local to) {
    Local exists = name("exists", guard);
    Local start = name("start", Terms.select(exists, Terms.min(assumptions.start(from), to), to));
    Local end = name("end", Terms.max(start, assumptions.end(to)));
    out.emit(edge(loop, from, start, assumptions));
    out.when(
        Terms.and(exists, Terms.less(start, end)), () -> out.emit(between(interior, start, end)));
    if (assumptions.guesses()) {
      split(between(Copier.copy(census, loop), end, to), true);
    } else {
      out.emit(edge(loop, end, to, assumptions));
    }
  }

  private Code.For edge(Code.For loop, Term from, Term to, Assumptions assumptions) {
    Code.For edge = between(Copier.copy(census, loop), from, to);
    return assumptions.edgesMayBeWide() ? edge : inOrder(edge);
  }

  private Local name(String name, Term value) {
    var local = new Local(name, value.type());
    assign(new Code.Assign(local, value));
    return local;
  }

  /** A nest that hardly ever runs claims no independence, so that nothing is spent on it. */
  private static Code.For inOrder(Code.For nest) {
    var rewriter =
        new CodeRewriter() {
          @Override
          public void code(Code code) {
            out.emit(
                code instanceof Code.For loop
                    ? new Code.For(
                        loop.index(), loop.from(), loop.to(), false, List.of(), block(loop.body()))
                    : copy(code));
          }
        };
    return (Code.For) rewriter.block(List.of(nest)).getFirst();
  }
}
