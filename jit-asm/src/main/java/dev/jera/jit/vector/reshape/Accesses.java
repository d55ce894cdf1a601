package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Affines;
import dev.jera.jit.vector.analysis.Extents;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lists the loads and stores of a loop's body, with their indices as affine terms where they are.
 */
final class Accesses extends CodeWalker {
  private final List<Access> found = new ArrayList<>();
  private final Affines affines;
  private final Extents extents;
  private final Trips trips;
  private List<Range> ranges = List.of();
  private List<Term> guards = List.of();
  private final Map<Term, Term.Apply> tests = new HashMap<>();
  private int conditions;
  private boolean checked;
  private int statement;

  /** An inner loop whose bounds are the same throughout the outer one. */
  record Range(Local index, Term from, Term to, double trips) {
    Term count() {
      return Terms.subtract(to, from);
    }

    Term turns() {
      return Terms.less(from, to);
    }
  }

  /**
   * One load or store.
   *
   * @param site the term or statement itself
   * @param ranges the loops around it, less any turns that the branches around it rule out
   * @param guards conditions of such branches that are the same throughout the outer loop
   * @param sure whether, given those, it happens at every point of the ranges before anything can
   *     fail, and so proves that its elements exist
   * @param statement the position of the body's statement that holds it
   */
  record Access(
      Object site,
      Pointer pointer,
      Optional<Affine> index,
      List<Range> ranges,
      List<Term> guards,
      boolean sure,
      int statement) {
    boolean isStore() {
      return site instanceof Code.Store;
    }
  }

  private Accesses(Local index, List<Code> body, Trips trips) {
    this.affines = new Affines(Usage.of(body).written());
    this.extents = new Extents(body);
    this.trips = trips;
    affines.enter(index);
  }

  static List<Access> of(Local index, List<Code> body, Trips trips) {
    var accesses = new Accesses(index, body, trips);
    for (Code code : body) {
      accesses.code(code);
      accesses.statement++;
    }
    return accesses.found;
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.For loop && loop(loop)) {
      return;
    }
    if (code instanceof Code.If branch) {
      branch(branch);
      return;
    }
    int conditional =
        code instanceof Code.Assign || code instanceof Code.Store || code instanceof Code.Combine
            ? 0
            : 1;
    conditions += conditional;
    super.code(code);
    conditions -= conditional;
    checked |= code instanceof Code.Check || code instanceof Code.Call;
    if (code instanceof Code.Assign(Local target, Term value) && !extents.isMutable(target)) {
      affines.define(target, value);
      if (value instanceof Term.Apply test && target.type() == Primitive.BOOL) {
        tests.put(target, test);
      }
    } else if (code instanceof Code.Store store) {
      record(store, store.pointer(), store.index());
    }
  }

  @Override
  public void term(Term term) {
    super.term(term);
    if (term instanceof Term.Load load) {
      record(load, load.pointer(), load.index());
    }
  }

  private void branch(Code.If branch) {
    term(branch.condition());
    List<Range> outerRanges = ranges;
    List<Term> outerGuards = guards;
    Optional<Term> guard = affines.invariant(branch.condition()).filter(trips.sample()::confirms);
    int conditional = guard.isPresent() ? 0 : 1;
    guards = Lists.concat(guards, guard.stream().toList());
    narrow(branch.condition());
    conditions += conditional;
    block(branch.then());
    conditions += 1 - conditional;
    ranges = outerRanges;
    guards = outerGuards;
    block(branch.otherwise());
    conditions--;
  }

  /** Leaves out of the ranges the turns in which a condition cannot hold. */
  private void narrow(Term condition) {
    Term definition = condition instanceof Local ? tests.get(condition) : condition;
    if (definition instanceof Term.Apply test && test.operator() == Operator.LESS) {
      Term low = test.operands().getFirst();
      Term high = test.operands().getLast();
      ranges = Lists.map(ranges, range -> narrowed(range, low, high));
    }
  }

  private Range narrowed(Range range, Term low, Term high) {
    Term from = range.from();
    Term to = range.to();
    if (high == range.index()) {
      from =
          affines
              .invariant(low)
              .map(least -> Terms.max(range.from(), Terms.add(least, Terms.ONE)))
              .orElse(from);
    } else if (low == range.index()) {
      to = affines.invariant(high).map(limit -> Terms.min(range.to(), limit)).orElse(to);
    }
    return new Range(range.index(), from, to, range.trips());
  }

  private boolean loop(Code.For loop) {
    Optional<Term> from = affines.invariant(loop.from());
    Optional<Term> to = affines.invariant(loop.to());
    if (from.isEmpty() || to.isEmpty()) {
      return false;
    }
    // A check anywhere in the loop may be what keeps its later turns in bounds.
    checked |= Usage.contains(loop.body(), code -> code instanceof Code.Check);
    List<Range> outer = ranges;
    ranges =
        Lists.concat(
            outer,
            List.of(new Range(loop.index(), from.orElseThrow(), to.orElseThrow(), trips.of(loop))));
    affines.enter(loop.index());
    block(loop.body());
    affines.leave(loop.index());
    ranges = outer;
    return true;
  }

  private void record(Object site, Pointer pointer, Term index) {
    found.add(
        new Access(
            site,
            pointer,
            affines.of(index),
            ranges,
            guards,
            conditions == 0 && !checked,
            statement));
  }
}
