package dev.jera.lower.grid;

import dev.jera.core.Combiner;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.lower.Lowering;
import dev.jera.lower.Site;
import dev.jera.lower.Value;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** Any number of combiners on scalars, side by side as one. */
final class Monoid {
  private final CodeBuilder code;
  private final List<Term> neutral = new ArrayList<>();
  private final List<Local> parameters;
  private final List<Term> results = new ArrayList<>();
  private final List<Code> operator;
  private final boolean commutative;

  Monoid(Lowering lowering, List<Combiner> combiners) {
    code = lowering.code();
    commutative = combiners.stream().allMatch(Combiner::commutative);
    combiners.forEach(combiner -> neutral.addAll(lowering.terms(combiner.neutral())));
    List<Local> left = locals("left");
    List<Local> right = locals("right");
    parameters = Lists.concat(left, right);
    operator =
        lowering.at(
            Site.THREAD,
            () -> {
              for (Combiner combiner : combiners) {
                int from = results.size();
                int to = from + combiner.neutral().size();
                List<Local> arguments =
                    Lists.concat(left.subList(from, to), right.subList(from, to));
                results.addAll(
                    Value.terms(lowering.apply(combiner.operator(), Value.of(arguments))));
              }
            });
  }

  boolean isCommutative() {
    return commutative;
  }

  boolean isEmpty() {
    return neutral.isEmpty();
  }

  List<Term> neutral() {
    return neutral;
  }

  List<Primitive> types() {
    return Lists.map(neutral, Term::type);
  }

  /** The size of a value in 32-bit words. */
  int words() {
    return types().stream().mapToInt(Words::count).sum();
  }

  /** Locals for a value, which are yet to be assigned. */
  List<Local> locals(String name) {
    return Lists.map(neutral, (Term term) -> new Local(name, term.type()));
  }

  /** New locals that start with a value. */
  List<Local> copy(String name, List<? extends Term> value) {
    return Lists.map(value, (Term term) -> code.local(name, term));
  }

  /** Combines a value into a running one, as a step that {@link Folds} may improve. */
  void fold(List<Local> running, List<Term> value) {
    List<Local> operands = locals("operand");
    List<Code> step = code.block(() -> combine(running, running, operands));
    code.emit(
        new Code.Combine(new Fold(running, operands, neutral, step, commutative, false), value));
  }

  /** Assigns the combination of two values, either of which may be the target. */
  void combine(List<Local> target, List<? extends Term> left, List<? extends Term> right) {
    Lists.<Local, Term>pairwise(parameters, Lists.<Term>concat(left, right), code::assign);
    code.emit(operator);
    Lists.<Local, Term>pairwise(target, results, code::assign);
  }
}
