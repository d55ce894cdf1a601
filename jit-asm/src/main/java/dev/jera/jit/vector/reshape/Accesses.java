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
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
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
  private int conditions;
  private boolean checked;
  private int statement;

  /** An inner loop whose bounds are the same throughout the outer one. */
  record Range(Local index, Term from, Term to, double trips) {
    Term count() {
      return Terms.subtract(to, from);
    }
  }

  /**
   * One load or store.
   *
   * @param site the term or statement itself
   * @param ranges the loops around it
   * @param sure whether it happens at every point of those loops before anything can fail, and so
   *     proves that its elements exist
   * @param statement the position of the body's statement that holds it
   */
  record Access(
      Object site,
      Pointer pointer,
      Optional<Affine> index,
      List<Range> ranges,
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
            site, pointer, affines.of(index), ranges, conditions == 0 && !checked, statement));
  }
}
