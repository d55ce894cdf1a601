package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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

  /** Whether an index may be a deliberate one out of range, as a filter gives for what it drops. */
  public static boolean maySignalSkip(Term index) {
    return !(index instanceof Apply apply)
        || apply.operator() == Operator.CONVERT
        || (apply.operator() == Operator.SELECT
            && apply.operands().stream().anyMatch(Term.Literal.class::isInstance));
  }

  /**
   * Whether a condition tests the range of an index that is meant to be in range, so is
   * predictable.
   */
  public static boolean isSafeguard(Term condition, Set<Term> skipSignals) {
    return condition instanceof Apply test
        && test.operator() == Operator.LESS
        && test.operands().getFirst() instanceof Apply unsigned
        && unsigned.operator() == Operator.CONVERT
        && unsigned.type() == Primitive.U64
        && unsigned.operands().getFirst() instanceof Local index
        && !skipSignals.contains(index);
  }

  /** Whether the values need no computing, so that a compiler will pick one without a branch. */
  public static boolean areAtHand(List<Term> values) {
    return values.stream()
        .allMatch(value -> value instanceof Local || value instanceof Term.Literal);
  }

  /** Makes one branch of neighbours that have the same condition and no other side. */
  static List<Code> joined(List<Code> block, Census census) {
    var joined = new ArrayList<Code>();
    for (Code code : block) {
      if (code instanceof Code.If second
          && !joined.isEmpty()
          && joined.getLast() instanceof Code.If first
          && first.condition().equals(second.condition())
          && first.otherwise().isEmpty()
          && second.otherwise().isEmpty()
          && Parts.everywhere(
              first.condition(),
              part -> part instanceof Local local ? census.isSingle(local) : Parts.isTotal(part))) {
        joined.set(
            joined.size() - 1,
            new Code.If(first.condition(), Lists.concat(first.then(), second.then()), List.of()));
      } else {
        joined.add(code);
      }
    }
    return joined;
  }

  /** Turns {@code 0 <= i && i < n} into one unsigned comparison, and leaves other terms alone. */
  static Term fuseRange(Term term) {
    if (term instanceof Apply both
        && both.operator() == Operator.AND
        && both.operands().getFirst() instanceof Apply first
        && both.operands().getLast() instanceof Apply last) {
      return range(first, last).or(() -> range(last, first)).orElse(term);
    }
    return term;
  }

  private static Optional<Term> range(Apply above, Apply below) {
    Term index = below.operands().getFirst();
    Term size = below.operands().getLast();
    if (below.operator() != Operator.LESS
        || above.operator() != Operator.LESS_OR_EQUAL
        || !above.operands().equals(List.of(Terms.ZERO, index))) {
      return Optional.empty();
    }
    return Optional.of(
        Terms.less(
            Terms.convert(Primitive.U64, index),
            Terms.convert(Primitive.U64, Terms.max(size, Terms.ZERO))));
  }
}
