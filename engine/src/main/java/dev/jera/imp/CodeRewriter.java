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
import dev.jera.util.Lists;
import java.util.List;

/** Copies code into a builder. A pass overrides the cases that it changes. */
public class CodeRewriter {
  protected final CodeBuilder out = new CodeBuilder();

  /** What stands for a local, wherever it is read or written. */
  public Local local(Local local) {
    return local;
  }

  public Pointer pointer(Pointer pointer) {
    return pointer;
  }

  public Term term(Term term) {
    return switch (term) {
      case Local local -> local(local);
      case Term.Apply old -> new Term.Apply(old.operator(), old.type(), terms(old.operands()));
      case Term.Load old -> new Term.Load(pointer(old.pointer()), term(old.index()));
      case Term.Literal _, Term.Query _ -> term;
    };
  }

  public final List<Term> terms(List<Term> terms) {
    return Lists.map(terms, this::term);
  }

  public List<Code> block(List<Code> block) {
    return out.block(() -> block.forEach(this::code));
  }

  /** Writes what stands for the statement. */
  public void code(Code code) {
    out.emit(copy(code));
  }

  /** The same kind of statement, with its parts rewritten. */
  public final Code copy(Code code) {
    return switch (code) {
      case Assign old -> new Assign(local(old.target()), term(old.value()));
      case Alias old -> new Alias(pointer(old.target()), pointer(old.source()));
      case Store old -> new Store(pointer(old.pointer()), term(old.index()), term(old.value()));
      case If old -> new If(term(old.condition()), block(old.then()), block(old.otherwise()));
      case For old ->
          new For(
              local(old.index()),
              term(old.from()),
              term(old.to()),
              old.independent(),
              Lists.map(old.scratch(), this::pointer),
              block(old.body()));
      case While old -> new While(term(old.condition()), block(old.body()));
      case Combine old -> new Combine(fold(old.fold()), terms(old.values()));
      case Serial old -> new Serial(block(old.body()));
      case Check old -> new Check(term(old.condition()), old.fault(), terms(old.values()));
      case Allocate old -> new Allocate(pointer(old.target()), terms(old.shape()));
      case Table old -> new Table(pointer(old.target()), old.elements());
      case Mark old -> new Mark(local(old.target()));
      case Release old -> new Release(local(old.mark()), Lists.map(old.keep(), this::pointer));
      case Call old -> new Call(old.procedure(), slots(old.arguments()), slots(old.results()));
      case Launch old ->
          new Launch(
              old.kernel(),
              Lists.map(old.ranges(), this::range),
              term(old.work()),
              block(old.body()));
      case GridLaunch old ->
          new GridLaunch(old.kernel(), term(old.blocks()), term(old.threads()), block(old.body()));
      case Atomic old ->
          new Atomic(
              old.access(),
              Lists.map(old.old(), this::local),
              pointer(old.pointer()),
              term(old.index()),
              terms(old.operands()));
      case Shuffle old -> new Shuffle(local(old.target()), term(old.value()), term(old.lane()));
      case Synchronise _ -> code;
    };
  }

  public Fold fold(Fold old) {
    return new Fold(
        Lists.map(old.accumulators(), this::local),
        Lists.map(old.operands(), this::local),
        terms(old.neutral()),
        block(old.step()),
        old.commutative(),
        old.scanned());
  }

  private Range range(Range old) {
    return new Range(local(old.start()), local(old.end()), term(old.size()));
  }

  private List<Slot> slots(List<Slot> slots) {
    return Lists.map(
        slots,
        slot ->
            switch (slot) {
              case Local local -> local(local);
              case Pointer pointer -> pointer(pointer);
            });
  }
}
