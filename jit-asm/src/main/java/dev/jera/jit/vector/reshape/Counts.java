package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.literal;

import dev.jera.imp.Code;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Extents;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts truth values in 32 bits, where the loop that goes in lanes sums them in 64. */
final class Counts {
  private final Entry entry;
  private final Term turns;

  /** The locals that hold a truth value as an {@code i64}, each with that value. */
  private final Map<Term, Local> flags = new HashMap<>();

  Counts(Term turns, Entry entry) {
    this.entry = entry;
    this.turns = turns;
  }

  List<Code> narrow(List<Code> body) {
    var extents = new Extents(body);
    for (Code code : body) {
      if (code instanceof Code.Assign(Local target, Term.Apply apply)
          && apply.operands().getFirst() instanceof Local truth
          && truth.type() == Primitive.BOOL
          && apply.equals(convert(Primitive.I64, truth))
          && !extents.isMutable(target)
          && !extents.isMutable(truth)) {
        flags.put(target, truth);
      }
    }
    List<Code> counting = Lists.map(body, this::statement);
    Set<Slot> read = Usage.of(counting).read();
    return Lists.filter(
        counting,
        code ->
            !(code instanceof Code.Assign(Local target, Term _)
                && flags.containsKey(target)
                && !read.contains(target)));
  }

  private Code statement(Code code) {
    if (!(code instanceof Code.Combine(Fold fold, List<Term> values))) {
      return code;
    }
    Local truth = flags.get(values.getFirst());
    if (truth == null || fold.scanned() || !isSum(fold)) {
      return code;
    }
    Term zero = literal(Primitive.I32, 0);
    var count = new Local("count", Primitive.I32);
    var operand = new Local("operand", Primitive.I32);
    Local total = fold.accumulators().getFirst();
    entry.restorers.put(total, counted -> add(total, convert(Primitive.I64, counted)));
    entry.prelude.add(new Code.Assign(count, zero));
    entry.require(Terms.lessOrEqual(turns, literal(Integer.MAX_VALUE)));
    List<Code> step = List.of(new Code.Assign(count, add(count, operand)));
    return new Code.Combine(
        new Fold(List.of(count), List.of(operand), List.of(zero), step, true, false),
        List.of(convert(Primitive.I32, truth)));
  }

  private static boolean isSum(Fold fold) {
    Local total = fold.accumulators().getFirst();
    return fold.accumulators().size() == 1
        && fold.step().size() == 2
        && fold.step().getFirst() instanceof Code.Assign(Local sum, Term.Apply apply)
        && apply.operator() == Operator.ADD
        && apply.operands().containsAll(List.of(total, fold.operands().getFirst()))
        && fold.step().getLast().equals(new Code.Assign(total, sum));
  }
}
