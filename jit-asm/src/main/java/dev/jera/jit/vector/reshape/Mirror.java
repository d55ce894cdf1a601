package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.less;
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
          Term width =
              out.let(
                  "width", select(less(subtract(to, from), literal(lanes)), ONE, literal(lanes)));
          Term last = out.let("last", subtract(width, ONE));
          Term whole =
              out.let("whole", subtract(to, apply(Operator.AND, subtract(to, from), last)));
          Term distance = subtract(loop.index(), select(less(loop.index(), whole), from, to));
          Term lane = apply(Operator.AND, distance, last);
          boolean overlaps = Effects.isRepeatable(loop);
          folds.forEach(fold -> begin(fold, width));
          out.emit(
              over(
                  from,
                  overlaps ? to : whole,
                  out.block(() -> loop.body().forEach(code -> statement(code, lane)))));
          folds.forEach(fold -> end(fold, width));
          if (!overlaps) {
            out.emit(over(whole, to, loop.body()));
          }
        });
  }

  private void begin(Fold fold, Term width) {
    store(fold, ZERO, fold.accumulators());
    out.repeat(ONE, width, lane -> store(fold, lane, fold.neutral()));
  }

  private void statement(Code code, Term position) {
    if (code instanceof Code.Combine(Fold fold, List<Term> values) && partials.containsKey(fold)) {
      Term lane = out.let("lane", position);
      store(fold, lane, Renaming.step(out, fold, load(fold, lane), values));
    } else {
      out.emit(code);
    }
  }

  private void end(Fold fold, Term width) {
    Local distance = out.local("distance", width);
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
