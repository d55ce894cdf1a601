package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Affines;
import dev.jera.jit.vector.analysis.Extents;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A nest in the shape of a matrix product, with any operators. For each row and column it gives
 * some locals their first values, updates them along the depth, and finishes with them.
 *
 * @param operands the loads along the depth that all rows, or all columns, share
 */
record Product(
    Code.For rows,
    Code.For columns,
    Prologue prologue,
    List<Code> start,
    Code.For depth,
    List<Code> finish,
    Map<Term.Load, Affine> operands) {

  static Optional<Product> of(Code.For rows) {
    if (!Prologue.mayTakeApart(rows)
        || !(rows.body().getLast() instanceof Code.For columns)
        || !Prologue.mayTakeApart(columns)
        || !Carry.folds(columns).isEmpty()) {
      return Optional.empty();
    }
    var prologue = new Prologue(rows);
    boolean isPerfect =
        rows.body().stream().allMatch(code -> code == columns || prologue.take(code));
    prologue.enter(columns);
    List<Code> before = columns.body().stream().takeWhile(Code.Assign.class::isInstance).toList();
    if (!isPerfect
        || !(columns.body().get(before.size()) instanceof Code.For depth)
        || !prologue.isRectangular(columns)
        || !prologue.isRectangular(depth)) {
      return Optional.empty();
    }
    List<Code> start = Lists.filter(before, code -> !prologue.take(code));
    List<Code> finish = Lists.drop(columns.body(), before.size() + 1);
    var product = new Product(rows, columns, prologue, start, depth, finish, new LinkedHashMap<>());
    product.findOperands();
    return Optional.of(product).filter(Product::isWellFormed);
  }

  /** The locals that pass along the depth. */
  List<Local> carried() {
    return Lists.map(Usage.of(start).written(), Local.class::cast);
  }

  /** Whether an operand differs from column to column, rather than from row to row. */
  boolean followsColumns(Affine operand) {
    return moves(operand, columns);
  }

  private static boolean moves(Affine place, Code.For loop) {
    return !place.factor(loop.index()).equals(ZERO);
  }

  private void findOperands() {
    var affines = new Affines(Usage.of(List.of(rows)).written());
    List.of(rows, columns, depth).forEach(loop -> affines.enter(loop.index()));
    prologue.assignments().forEach(assign -> affines.define(assign.target(), assign.value()));
    var extents = new Extents(List.of(rows));
    new CodeWalker() {
      @Override
      public void code(Code code) {
        super.code(code);
        if (code instanceof Code.Assign(Local target, Term value) && !extents.isMutable(target)) {
          affines.define(target, value);
        }
      }

      @Override
      public void term(Term term) {
        if (term instanceof Term.Load load) {
          affines
              .of(load.index())
              .filter(place -> moves(place, depth) && moves(place, rows) != moves(place, columns))
              .ifPresent(place -> operands.put(load, place));
        }
        super.term(term);
      }
    }.block(depth.body());
  }

  /** Every load along the depth must be sure to happen, and see the same at any time. */
  private boolean isWellFormed() {
    Set<Slot> passing = new HashSet<>(Usage.of(List.of(depth)).written());
    carried().forEach(passing::remove);
    return operands.values().stream().map(this::followsColumns).distinct().count() == 2
        && !Usage.contains(
            depth.body(), code -> !(code instanceof Code.Assign || code instanceof Code.Combine))
        && Collections.disjoint(new Effects(depth.body()).loaded, new Effects(finish).stored)
        && Collections.disjoint(passing, Usage.of(finish).read());
  }
}
