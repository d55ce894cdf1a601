package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;

/** Ways for scalar code to branch less. */
public final class Branches {
  private static final int MOST_STORES = 3;

  private Branches() {}

  /** Whether a branch guards nothing but a few stores whose operands are safe to compute anyway. */
  public static boolean onlyStores(Code.If branch) {
    return branch.otherwise().isEmpty()
        && branch.then().size() <= MOST_STORES
        && branch.then().stream()
            .allMatch(
                code ->
                    code instanceof Code.Store store
                        && Parts.everywhere(store.index(), Parts::isTotal)
                        && Parts.everywhere(store.value(), Parts::isTotal));
  }

  /** Turns {@code 0 <= i && i < n} into one unsigned comparison, and leaves other terms alone. */
  static Term fuseRange(Term term) {
    if (term instanceof Apply both
        && both.operator() == Operator.AND
        && both.operands().getFirst() instanceof Apply above
        && both.operands().getLast() instanceof Apply below
        && above.operator() == Operator.LESS_OR_EQUAL
        && below.operator() == Operator.LESS
        && above.operands().getFirst().equals(Terms.ZERO)
        && above.operands().getLast().equals(below.operands().getFirst())) {
      return Terms.less(
          Terms.convert(Primitive.U64, below.operands().getFirst()),
          Terms.convert(Primitive.U64, Terms.max(below.operands().getLast(), Terms.ZERO)));
    }
    return term;
  }
}
