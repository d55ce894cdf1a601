package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Census;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.jit.vector.analysis.VectorCosts;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.jit.vector.widen.LaneCode;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * An independent loop as lane code that runs a strip of iterations at a time. If iterations can be
 * repeated, the last strip overlaps the one before; otherwise scalar code runs what is left over.
 */
public final class Strips {
  /** The most elements of one iteration's scratch block. */
  private static final long LARGEST_SCRATCH = 1 << 18;

  /** C2 would take about ten seconds over more. */
  private static final int MOST_STATEMENTS = 4000;

  /** One iteration in this many may be left to scalar code. */
  private static final int LEFT_OVER = 8;

  private final Code.For loop;
  private final Trips trips;
  private final int lanes;
  private final boolean overlapping;
  private final Local lane = new Local("lane", Primitive.I64);
  private final Entry entry;
  private final CodeBuilder out = new CodeBuilder();
  private final Term from;
  private final Term to;

  private final Staging staging;
  private final LaneCode code;

  /** The shapes are those of the kernel's blocks. The loop must have no {@link #obstacle}. */
  public Strips(Code.For loop, Map<Pointer, List<Term>> shapes, Trips trips, int vectorBytes) {
    this.loop = loop;
    this.trips = trips;
    this.entry = new Entry(trips.sample());
    this.overlapping = Effects.isRepeatable(loop);
    this.from = entry.let("from", loop.from());
    this.to = entry.let("to", loop.to());
    List<Code> body = new CodeRewriter().block(loop.body());
    body = new Counts(subtract(to, from), entry).narrow(body);
    body = Positions.narrow(loop, body, entry, this::census);
    var isolation = new Isolation(new Variation(body, loop.index()));
    body = isolation.block(body);
    entry.prelude.addAll(isolation.tables);

    Census census = census(body);
    int register = vectorBytes / census.element().bytes();
    this.lanes = chooseLanes(body, census, vectorBytes);
    entry.require(Terms.less(from, to));
    entry.require(lessOrEqual(literal(lanes), subtract(to, from)));

    body = spread(body, shapes);
    this.staging = new Staging(loop.index(), body, lane, lanes, trips, entry);
    body = staging.redirect(body);
    List<Code> whole = Lists.concat(List.of(new Code.Assign(loop.index(), lane)), body);
    List<Code> tiled =
        Gathers.cluster(
            new Jam(new Variation(whole, lane), trips, lanes <= register).block(body),
            whole.getFirst(),
            lane);
    List<Local> results = new ArrayList<>();
    List<Code> strips = out.block(() -> results.addAll(strips(tiled, census)));
    this.code =
        new LaneCode(
            lane, lanes, census.element(), census.isMostlyWide(), strips, results, entry.own);
  }

  /** What an iteration reads from its own arrays differs between lanes, once those are spread. */
  private Census census(List<Code> body) {
    Set<Pointer> scratch = new Effects(body).names(loop.scratch());
    var relayout = new Relayout(scratch, loop.index(), Census.FEWEST_LANES);
    List<Code> spread = relayout.block(body);
    return new Census(
        spread, new Variation(spread, loop.index()), Lists.map(scratch, relayout::pointer));
  }

  /** Lanes that show in a result's bits are those of the model, on every machine. */
  private int chooseLanes(List<Code> body, Census census, int vectorBytes) {
    List<Fold> folds = Carry.folds(loop);
    boolean trees =
        !folds.isEmpty() && folds.stream().allMatch(fold -> Carry.of(fold) == Carry.TREE);
    if (folds.stream().anyMatch(Carry::needsMirror)) {
      return census.lanes(VectorCosts.MODEL_BYTES, trees);
    }
    int register = vectorBytes / census.element().bytes();
    // Where the loop fills three registers, tiles that are two wide would waste a fourth.
    boolean isTall =
        Math.ceil(trips.of(loop) / register) == 3
            && body.stream()
                .anyMatch(new Jam(new Variation(body, loop.index()), trips, true)::suits);
    return fit(
        isTall ? Math.max(register, Census.FEWEST_LANES) : census.lanes(vectorBytes, trees),
        trips.of(loop));
  }

  /** Fewer lanes, for a loop too short to fill them or one that would leave much to scalar code. */
  private int fit(int most, double turns) {
    int fitted = most;
    while (fitted > Census.FEWEST_LANES
        && (turns < fitted || (!overlapping && turns % fitted > turns / LEFT_OVER))) {
      fitted /= 2;
    }
    return fitted;
  }

  /** Why a loop cannot go in lanes, as far as can be told without trying. */
  public static Optional<String> obstacle(Code.For loop, Map<Pointer, List<Term>> shapes) {
    if (Usage.statements(loop.body()) > MOST_STATEMENTS) {
      return Optional.of("it is too long to compile");
    }
    if (!shapes.keySet().containsAll(loop.scratch())) {
      return Optional.of("an iteration's own array has no known size");
    }
    return Isolation.obstacle(loop.body()).or(() -> Effects.obstacle(loop));
  }

  public int lanes() {
    return lanes;
  }

  /** Whether the launch that the plan is for would never enter the lane code. */
  public boolean isIdle() {
    return trips.of(loop) < lanes || entry.isRefuted();
  }

  /** Whether any rows are transposed. */
  public boolean packs() {
    return staging.copies() > 0;
  }

  /**
   * What the whole loop costs, unless lanes would have to disagree on a pointer.
   *
   * @param copy the cost of transposing one element
   */
  public Optional<Double> cost(double copy) {
    var variation = new Variation(code.body(), lane);
    double copying = copy * staging.copies() * trips.of(loop);
    return variation.pointersVary()
        ? Optional.empty()
        : Optional.of(
            VectorCosts.CALL
                + copying
                + new VectorCosts(variation, trips, lanes).block(code.body(), false));
  }

  /**
   * What stands for the loop: the widened lane code where it applies, and scalar code for the rest.
   * That is outlined, with the locals that it updates, so that the driver is quick to compile.
   */
  public List<Code> driver(
      Function<LaneCode, List<Code>> widen,
      BiFunction<List<Code>, List<Local>, Code> outline,
      Mirror scalar) {
    return out.block(
        () -> {
          List<Local> accumulators = Lists.flatMap(Carry.folds(loop), Fold::accumulators);
          out.emit(entry.prelude);
          Local done = out.local("done", from);
          out.when(
              entry.conditions.stream().reduce(Terms.TRUE, Terms::and),
              () -> {
                withBlocks(widen.apply(code));
                out.assign(accumulators, Lists.zip(accumulators, code.results(), entry::total));
                out.assign(done, overlapping ? to : add(from, multiply(count(), literal(lanes))));
              });
          out.when(
              Terms.less(done, to),
              () -> out.emit(outline.apply(scalar.run(done, to), accumulators)));
        });
  }

  private void withBlocks(List<Code> body) {
    if (entry.allocations.isEmpty()) {
      out.emit(body);
      return;
    }
    var mark = new Local("mark", Primitive.I64);
    out.emit(new Code.Mark(mark));
    out.emit(entry.allocations);
    out.emit(body);
    out.emit(new Code.Release(mark, List.of()));
  }

  private List<Code> spread(List<Code> body, Map<Pointer, List<Term>> shapes) {
    Set<Pointer> scratch = new Effects(body).names(loop.scratch());
    var relayout = new Relayout(scratch, lane, lanes);
    for (Pointer block : loop.scratch()) {
      List<Term> shape = Objects.requireNonNull(shapes.get(block));
      entry.require(lessOrEqual(Terms.product(shape), literal(LARGEST_SCRATCH)));
      entry.allocate(relayout.pointer(block), Lists.concat(shape, List.of(literal(lanes))));
    }
    entry.own.addAll(Lists.map(scratch, relayout::pointer));
    return relayout.block(body);
  }

  private Term count() {
    return wholeStrips(overlapping ? lanes - 1 : 0);
  }

  private Term wholeStrips(int padding) {
    Term iterations = add(subtract(to, from), literal(padding));
    return apply(Operator.SHIFT_RIGHT, iterations, literal(Integer.numberOfTrailingZeros(lanes)));
  }

  /** Gives the results of the folds. */
  private List<Local> strips(List<Code> body, Census census) {
    List<Code.Combine> combines =
        Lists.flatMap(
            body, code -> code instanceof Code.Combine combine ? List.of(combine) : List.of());
    List<LaneFold> carried =
        Lists.map(combines, combine -> new LaneFold(combine.fold(), out, lane, lanes));
    carried.forEach(fold -> entry.allocations.addAll(fold.blocks()));
    carried.forEach(LaneFold::begin);
    Term whole = out.let("whole", wholeStrips(0));
    Term last = out.let("last", subtract(to, literal(lanes)));
    Primitive narrow = Shape.integerLike(census.element());
    Term repeated = subtract(add(from, multiply(whole, literal(lanes))), last);
    Term fresh = lessOrEqual(Terms.convert(narrow, repeated), Terms.convert(narrow, lane));
    // In a light loop, even the test for the last strip would show.
    boolean peeled = overlapping && census.isLight();
    boolean merged = overlapping && !peeled;
    out.repeat(
        ZERO,
        merged ? count() : whole,
        strip -> {
          trips.expect(strip, Math.ceil(trips.of(loop) / lanes));
          Term start = add(from, multiply(strip, literal(lanes)));
          Term first = out.let("first", merged ? Terms.min(start, last) : start);
          strip(first, body, carried, merged ? Terms.equal(strip, whole) : Terms.FALSE, fresh);
        });
    if (peeled) {
      List<Code> again = out.block(() -> strip(last, body, carried, Terms.TRUE, fresh));
      Set<Slot> own = new HashSet<>(Usage.of(again).written());
      carried.forEach(fold -> fold.running().forEach(own::remove));
      out.when(Terms.less(whole, count()), () -> out.emit(new Renaming(own).block(again)));
    }
    return Lists.flatMap(carried, LaneFold::end);
  }

  /** After a scan has combined, the body reads its accumulators as each lane should see them. */
  private void strip(
      Term first, List<Code> body, List<LaneFold> carried, Term overlaps, Term fresh) {
    out.assign(loop.index(), add(first, lane));
    staging.copyIn(out, first);
    Iterator<LaneFold> folds = carried.iterator();
    Map<Local, Local> seen = new HashMap<>();
    var reader =
        new CodeRewriter() {
          @Override
          public Local local(Local local) {
            return seen.getOrDefault(local, local);
          }
        };
    for (Code code : body) {
      if (code instanceof Code.Combine(Fold fold, List<Term> values)) {
        Lists.pairwise(
            fold.accumulators(),
            folds.next().combine(reader.terms(values), overlaps, fresh),
            seen::put);
      } else {
        out.emit(reader.copy(code));
      }
    }
    staging.copyOut(out, first);
  }
}
