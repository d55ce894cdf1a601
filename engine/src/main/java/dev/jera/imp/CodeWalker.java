package dev.jera.imp;

import dev.jera.imp.Code.Alias;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Assign;
import dev.jera.imp.Code.Atomic;
import dev.jera.imp.Code.Call;
import dev.jera.imp.Code.Check;
import dev.jera.imp.Code.Combine;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.GridLaunch;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.Launch;
import dev.jera.imp.Code.Mark;
import dev.jera.imp.Code.Range;
import dev.jera.imp.Code.Release;
import dev.jera.imp.Code.Serial;
import dev.jera.imp.Code.Shuffle;
import dev.jera.imp.Code.Store;
import dev.jera.imp.Code.Synchronise;
import dev.jera.imp.Code.Table;
import dev.jera.imp.Code.While;
import java.util.List;

/**
 * Visits every statement, term, read and write, in the order that they first happen. An analysis
 * overrides the cases that it cares about.
 */
public abstract class CodeWalker {
  /** The slot's value is used; for a pointer, that includes stores through it. */
  protected void read(Slot slot) {}

  protected void write(Slot slot) {}

  public void block(List<Code> block) {
    block.forEach(this::code);
  }

  public void code(Code code) {
    switch (code) {
      case Assign assign -> {
        term(assign.value());
        write(assign.target());
      }
      case Alias alias -> {
        read(alias.source());
        write(alias.target());
      }
      case Store store -> {
        read(store.pointer());
        term(store.index());
        term(store.value());
      }
      case If branch -> {
        term(branch.condition());
        block(branch.then());
        block(branch.otherwise());
      }
      case For loop -> {
        term(loop.from());
        term(loop.to());
        write(loop.index());
        block(loop.body());
      }
      case While loop -> {
        term(loop.condition());
        block(loop.body());
      }
      case Combine(Fold fold, List<Term> values) -> {
        terms(values);
        terms(fold.neutral());
        fold.accumulators().forEach(this::read);
        fold.operands().forEach(this::write);
        block(fold.step());
      }
      case Serial serial -> block(serial.body());
      case Check check -> {
        term(check.condition());
        terms(check.values());
      }
      case Allocate allocate -> {
        terms(allocate.shape());
        write(allocate.target());
      }
      case Table table -> write(table.target());
      case Mark mark -> write(mark.target());
      case Release release -> {
        read(release.mark());
        release.keep().forEach(this::read);
      }
      case Call call -> {
        call.arguments().forEach(this::read);
        call.results().forEach(this::write);
      }
      case Launch launch -> {
        term(launch.work());
        for (Range range : launch.ranges()) {
          term(range.size());
          write(range.start());
          write(range.end());
        }
        block(launch.body());
      }
      case GridLaunch launch -> {
        term(launch.blocks());
        term(launch.threads());
        block(launch.body());
      }
      case Atomic atomic -> {
        read(atomic.pointer());
        term(atomic.index());
        terms(atomic.operands());
        atomic.old().forEach(this::write);
      }
      case Shuffle shuffle -> {
        term(shuffle.value());
        term(shuffle.lane());
        write(shuffle.target());
      }
      case Synchronise _ -> {}
    }
  }

  public void term(Term term) {
    switch (term) {
      case Local local -> read(local);
      case Term.Apply apply -> terms(apply.operands());
      case Term.Load load -> {
        read(load.pointer());
        term(load.index());
      }
      case Term.Literal _, Term.Query _ -> {}
    }
  }

  public final void terms(List<Term> terms) {
    terms.forEach(this::term);
  }
}
