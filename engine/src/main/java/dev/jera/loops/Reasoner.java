package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A rewriter that knows the facts that hold where it is writing. It does not rename slots. */
abstract class Reasoner extends CodeRewriter {
  protected final Census census;
  protected final Facts facts;

  Reasoner(Census census) {
    this.census = census;
    this.facts = new Facts(census);
  }

  @Override
  public List<Code> block(List<Code> block) {
    return facts.scope(() -> super.block(block));
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Code.Assign assign -> assign(new Code.Assign(assign.target(), term(assign.value())));
      case Code.Check check ->
          check(new Code.Check(term(check.condition()), check.fault(), terms(check.values())));
      case Code.If branch -> branch(term(branch.condition()), branch);
      case Code.For loop -> loop(between(loop, term(loop.from()), term(loop.to())));
      case Code.While loop -> repeat(loop);
      case Code.Launch launch -> launch(launch);
      case Code.GridLaunch _ -> out.emit(code);
      default -> super.code(code);
    }
  }

  /** The step of a fold must keep its form, so only its terms are rewritten. */
  @Override
  public Fold fold(Fold fold) {
    return new CodeRewriter() {
      @Override
      public Term term(Term term) {
        return Reasoner.this.term(term);
      }
    }.fold(fold);
  }

  static Code.For between(Code.For loop, Term from, Term to) {
    return new Code.For(loop.index(), from, to, loop.independent(), loop.scratch(), loop.body());
  }

  /** This and the next three are given statements whose own terms are already rewritten. */
  protected void assign(Code.Assign assign) {
    out.emit(assign);
    facts.define(assign.target(), assign.value());
  }

  protected void check(Code.Check check) {
    out.emit(check);
    facts.assume(check.condition(), true);
  }

  protected void branch(Term condition, Code.If branch) {
    out.emit(
        new Code.If(
            condition,
            given(condition, true, branch.then()),
            given(condition, false, branch.otherwise())));
  }

  protected void loop(Code.For loop) {
    out.emit(loop.withBody(body(loop)));
  }

  protected final List<Code> body(Code.For loop) {
    return within(
        loop,
        () -> {
          facts.order(loop.from(), 1, loop.to());
          facts.order(loop.from(), 0, loop.index());
          facts.order(loop.index(), 1, loop.to());
          return block(loop.body());
        });
  }

  protected void repeat(Code.While loop) {
    out.emit(within(loop, () -> new Code.While(term(loop.condition()), block(loop.body()))));
  }

  protected void launch(Code.Launch launch) {
    List<Code.Range> ranges =
        Lists.map(
            launch.ranges(),
            range -> new Code.Range(range.start(), range.end(), term(range.size())));
    Term work = term(launch.work());
    List<Code> body =
        within(
            launch,
            () -> {
              for (Code.Range range : ranges) {
                facts.order(Terms.ZERO, 0, range.start());
                facts.order(range.start(), 1, range.end());
                facts.order(range.end(), 0, range.size());
              }
              return kernel(launch.body());
            });
    out.emit(new Code.Launch(launch.kernel(), ranges, work, body));
  }

  protected List<Code> kernel(List<Code> body) {
    return block(body);
  }

  /** Called before the parts of a loop or kernel are rewritten, with the slots that it assigns. */
  protected void entering(Set<Slot> written) {}

  private <T> T within(Code loop, Supplier<T> action) {
    Set<Slot> written = Usage.of(List.of(loop)).written();
    entering(written);
    return facts.loopScope(written, action);
  }

  private List<Code> given(Term condition, boolean outcome, List<Code> block) {
    return block.isEmpty()
        ? block
        : facts.scope(
            () -> {
              facts.assume(condition, outcome);
              return block(block);
            });
  }
}
