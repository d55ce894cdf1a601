package dev.jera.jit.vector.analysis;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the {@link Affine} form of terms in a loop's body, as its assignments are met in order. */
public final class Affines {
  private final Map<Local, Affine> values = new HashMap<>();
  private final Set<?> written;

  /** Whatever the body does not write is invariant. */
  public Affines(Set<?> written) {
    this.written = written;
  }

  /** Looks through a local from before the loop, whose value the term still has. */
  public void assume(Local local, Term value) {
    if (!written.contains(local)) {
      define(local, value);
    }
  }

  /** Makes a loop's index one of those that terms are affine in. */
  public void enter(Local index) {
    values.put(index, Affine.index(index));
  }

  public void leave(Local index) {
    values.remove(index);
  }

  /** For the only assignment of a local. */
  public void define(Local target, Term value) {
    of(value).ifPresent(affine -> values.put(target, affine));
  }

  /** The same value, as a term that is safe to compute before the loop. */
  public Optional<Term> invariant(Term term) {
    return of(term).filter(Affine::isInvariant).map(Affine::origin);
  }

  public Optional<Affine> of(Term term) {
    return switch (term) {
      case Local local when values.containsKey(local) || written.contains(local) ->
          Optional.ofNullable(values.get(local));
      case Local _, Term.Literal _, Term.Query _ ->
          Optional.of(
              term.type() == Primitive.I64 ? Affine.of(term) : new Affine(Map.of(), term, 0));
      case Term.Load _ -> Optional.empty();
      case Term.Apply apply -> {
        List<Optional<Affine>> operands = Lists.map(apply.operands(), this::of);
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
        // Scaling by a literal keeps the other side's constant apart.
        boolean scalesFirst =
            !a.isInvariant() || (b.isInvariant() && b.invariant().equals(Terms.ZERO));
        return Optional.of(scalesFirst ? a.times(b.origin()) : b.times(a.origin()));
      }
    }
    if (operator.isPartial(apply.type()) || !operands.stream().allMatch(Affine::isInvariant)) {
      return Optional.empty();
    }
    Term whole = new Term.Apply(operator, apply.type(), Lists.map(operands, Affine::origin));
    return apply.type().isFloat() ? Optional.empty() : Optional.of(Affine.of(whole));
  }
}
