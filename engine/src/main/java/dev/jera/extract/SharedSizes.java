package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Works out before a nest the integers that are the same at all its points. A size that comes from
 * a division stays inside until now, behind the check of its divisor, and so seems to vary.
 */
final class SharedSizes extends Rewriter {
  private final Builder before;
  private final Set<Variable> variant;

  private SharedSizes(Builder before, Set<Variable> variant) {
    super(new Builder());
    this.before = before;
    this.variant = variant;
  }

  /** Writes those integers, and gives the nest that uses them. Its checks stay as they are. */
  static Parallel hoist(Builder before, Parallel nest) {
    return new SharedSizes(before, Nests.bound(nest)).parallel(nest);
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Operation(Operator operator, var type, List<Atom> operands)
        && !type.isFloat()
        && operator != Operator.POWER
        && Collections.disjoint(operands, variant)) {
      List<Atom> shared = atoms(operands);
      if (operator.isPartial(type)) {
        Atom isZero = before.apply(Operator.EQUAL, shared.getLast(), Atom.of(type, 0));
        Atom divisor = before.apply(Operator.SELECT, isZero, Atom.of(type, 1), shared.getLast());
        shared = List.of(shared.getFirst(), divisor);
      }
      variant.remove(old.result());
      replace(
          old.result(),
          before.let("shared", old.result().type(), new Operation(operator, type, shared)));
    } else {
      super.statement(old);
    }
  }
}
