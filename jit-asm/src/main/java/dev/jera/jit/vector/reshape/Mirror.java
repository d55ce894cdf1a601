package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The scalar form of a loop whose float reductions go in lanes. It keeps a partial result for each
 * lane in memory and joins them as {@link LaneFold} does, so that both round alike.
 */
public final class Mirror {
  private final Code.For loop;
  private final int lanes;
  private final List<Fold> folds;
  private final Map<Fold, List<Pointer>> partials = new IdentityHashMap<>();
  private final CodeBuilder out = new CodeBuilder();

  public Mirror(Code.For loop, int lanes) {
    this.loop = loop;
    this.lanes = lanes;
    this.folds = Lists.filter(Carry.folds(loop), Carry::needsMirror);
    for (Fold fold : folds) {
      partials.put(
          fold, Lists.map(fold.accumulators(), local -> new Pointer("partial", local.type())));
    }
  }

  /** What must be allocated first. */
  public List<Code> blocks() {
    return Lists.map(
        Lists.flatMap(folds, this::partials),
        block -> new Code.Allocate(block, List.of(literal(lanes))));
  }

  /** The iterations between the bounds. */
  public List<Code> run(Term from, Term to) {
    if (folds.isEmpty()) {
      return List.of(over(from, to, loop.body()));
    }
    return out.block(
        () -> {
          Term count = out.let("count", subtract(to, from));
          Term fills = out.let("fills", lessOrEqual(literal(lanes), count));
          Term last = literal(lanes - 1);
          Term whole = out.let("whole", subtract(to, apply(Operator.AND, count, last)));
          Term distance = subtract(loop.index(), select(less(loop.index(), whole), from, to));
          Term lane = apply(Operator.AND, distance, last);
          Term end = Effects.isRepeatable(loop) ? to : whole;
          out.when(
              fills,
              () -> {
                folds.forEach(this::begin);
                out.emit(
                    over(
                        from,
                        end,
                        out.block(() -> loop.body().forEach(code -> statement(code, lane)))));
                folds.forEach(this::end);
              });
          out.emit(over(select(fills, end, from), to, loop.body()));
        });
  }

  private void begin(Fold fold) {
    store(fold, ZERO, fold.accumulators());
    out.repeat(ONE, literal(lanes), lane -> store(fold, lane, fold.neutral()));
  }

  private void statement(Code code, Term position) {
    if (code instanceof Code.Combine(Fold fold, List<Term> values) && partials.containsKey(fold)) {
      Term lane = out.let("lane", position);
      store(fold, lane, Renaming.step(out, fold, load(fold, lane), values));
    } else {
      out.emit(code);
    }
  }

  private void end(Fold fold) {
    Local distance = out.local("distance", literal(lanes));
    out.repeatWhile(
        less(ONE, distance),
        () -> {
          out.assign(distance, apply(Operator.SHIFT_RIGHT, distance, ONE));
          out.repeat(
              ZERO,
              distance,
              lane ->
                  store(
                      fold,
                      lane,
                      Renaming.step(out, fold, load(fold, lane), load(fold, add(lane, distance)))));
        });
    out.assign(fold.accumulators(), load(fold, ZERO));
  }

  private Code over(Term from, Term to, List<Code> body) {
    return new Code.For(loop.index(), from, to, false, loop.scratch(), body);
  }

  private List<Term> load(Fold fold, Term lane) {
    return Lists.map(partials(fold), block -> new Term.Load(block, lane));
  }

  private void store(Fold fold, Term lane, List<? extends Term> values) {
    Lists.<Pointer, Term>pairwise(
        partials(fold), values, (block, value) -> out.store(block, lane, value));
  }

  private List<Pointer> partials(Fold fold) {
    return Objects.requireNonNull(partials.get(fold));
  }
}
