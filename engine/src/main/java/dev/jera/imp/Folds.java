package dev.jera.imp;

import static dev.jera.imp.Terms.apply;

import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes out the steps of folds, with a fused multiply-add where a float sum takes a product. */
public final class Folds extends CodeRewriter {
  private final Map<Term, List<Term>> products = new HashMap<>();
  private final boolean fuses;

  public Folds(boolean fuses) {
    this.fuses = fuses;
  }

  @Override
  public Term term(Term term) {
    return term;
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Combine(Fold fold, List<Term> values)) {
      combine(fold, values);
      return;
    }
    if (code instanceof Code.Assign(Local target, Term value)) {
      if (value instanceof Term.Apply product
          && product.operator() == Operator.MULTIPLY
          && isFusable(target.type())) {
        products.put(target, product.operands());
      } else {
        products.remove(target);
      }
      out.emit(code);
    } else {
      // A product from before a loop or branch, or from within one, may be of values since changed.
      boolean nests =
          code instanceof Code.For || code instanceof Code.While || code instanceof Code.If;
      Set<Slot> written = nests ? Usage.of(List.of(code)).written() : Set.of();
      products.keySet().removeIf(written::contains);
      super.code(code);
      products.keySet().removeIf(written::contains);
    }
  }

  private boolean isFusable(Primitive type) {
    return fuses && (type == Primitive.F32 || type == Primitive.F64);
  }

  private void combine(Fold fold, List<Term> values) {
    var fused = new LinkedHashMap<Local, Term>();
    for (int i = 0; i < values.size(); i++) {
      Local sum = fold.accumulators().get(i);
      List<Term> factors = products.get(values.get(i));
      if (factors != null && adds(fold.step(), sum, fold.operands().get(i))) {
        fused.put(
            sum,
            out.local("fused", apply(Operator.FMA, factors.getFirst(), factors.getLast(), sum)));
      }
    }
    Lists.<Local, Term>pairwise(fold.operands(), values, out::assign);
    fold.step().forEach(this::code);
    fused.forEach(out::assign);
  }

  /** Whether all that a step does to an accumulator is to add the operand. */
  private static boolean adds(List<Code> step, Local sum, Local operand) {
    var meanings = new HashMap<Term, Term>();
    UnaryOperator<Term> meaning = term -> meanings.getOrDefault(term, term);
    for (Code code : step) {
      if (!(code instanceof Code.Assign(Local target, Term value))) {
        return false;
      }
      meanings.put(
          target,
          value instanceof Term.Apply old
              ? new Term.Apply(old.operator(), old.type(), Lists.map(old.operands(), meaning))
              : meaning.apply(value));
    }
    return meaning.apply(sum) instanceof Term.Apply result
        && result.operator() == Operator.ADD
        && result.operands().contains(sum)
        && result.operands().contains(operand);
  }
}
