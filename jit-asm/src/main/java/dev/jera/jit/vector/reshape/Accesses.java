package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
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
import java.util.Set;

/**
 * Lists the loads and stores of a loop's body, with their indices as affine terms where they are.
 */
final class Accesses extends CodeWalker {
  private final List<Access> found = new ArrayList<>();
  private final Map<Local, Affine> values = new HashMap<>();
  private final Set<Slot> written;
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
    this.written = Usage.of(body).written();
    this.extents = new Extents(body);
    this.trips = trips;
    values.put(index, Affine.index(index));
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
      affine(value).ifPresent(affine -> values.put(target, affine));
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
    Optional<Term> from = invariant(loop.from());
    Optional<Term> to = invariant(loop.to());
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
    values.put(loop.index(), Affine.index(loop.index()));
    block(loop.body());
    values.remove(loop.index());
    ranges = outer;
    return true;
  }

  private void record(Object site, Pointer pointer, Term index) {
    found.add(
        new Access(site, pointer, affine(index), ranges, conditions == 0 && !checked, statement));
  }

  private Optional<Term> invariant(Term term) {
    return affine(term).filter(Affine::isInvariant).map(Affine::origin);
  }

  private Optional<Affine> affine(Term term) {
    return switch (term) {
      case Local local when values.containsKey(local) || written.contains(local) ->
          Optional.ofNullable(values.get(local));
      case Local _, Term.Literal _, Term.Query _ ->
          Optional.of(
              term.type() == Primitive.I64 ? Affine.of(term) : new Affine(Map.of(), term, 0));
      case Term.Load _ -> Optional.empty();
      case Term.Apply apply -> {
        List<Optional<Affine>> operands = Lists.map(apply.operands(), this::affine);
        yield operands.contains(Optional.<Affine>empty())
            ? Optional.empty()
            : combine(apply, Lists.map(operands, Optional::orElseThrow));
      }
    };
  }

  private static Optional<Affine> combine(Term.Apply apply, List<Affine> operands) {
    Affine a = operands.getFirst();
    Affine b = operands.getLast();
    Operator operator = apply.operator();
    if (apply.type() == Primitive.I64) {
      if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
        return Optional.of(a.plus(operator == Operator.ADD ? b : b.times(Terms.literal(-1))));
      } else if (operator == Operator.MULTIPLY && (a.isInvariant() || b.isInvariant())) {
        return Optional.of(a.isInvariant() ? b.times(a.origin()) : a.times(b.origin()));
      }
    }
    if (operator.isPartial(apply.type()) || !operands.stream().allMatch(Affine::isInvariant)) {
      return Optional.empty();
    }
    Term whole = new Term.Apply(operator, apply.type(), Lists.map(operands, Affine::origin));
    return apply.type().isFloat() ? Optional.empty() : Optional.of(Affine.of(whole));
  }
}
