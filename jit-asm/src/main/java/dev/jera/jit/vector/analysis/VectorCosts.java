package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Expansions.Expansion;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;

/**
 * About how long lane code takes, in the units of {@link ScalarCosts}. The model always has 32-byte
 * registers, so that a plan, and with it the order of a reduction, is the same on every machine.
 */
public final class VectorCosts {
  public static final int MODEL_BYTES = 32;

  /** To call a method and pass vectors to it. */
  public static final double CALL = 40;

  private static final double LOAD = 1.5;

  /** To pick some lanes out of a vector. */
  private static final double SIFT = 1;

  /** How much longer a loop runs for having to wait for its slowest lane. */
  private static final double DIVERGENCE = 1.5;

  /** The share of lanes that a masked store takes one by one. Mostly none run, or all. */
  private static final double SOME = 0.25;

  private final Variation variation;
  private final Expansions expansions;
  private final Trips trips;
  private final int lanes;
  private double shared;

  public VectorCosts(Variation variation, Trips trips, int lanes) {
    this.variation = variation;
    this.expansions = new Expansions(variation, MODEL_BYTES, this::share);
    this.trips = trips;
    this.lanes = lanes;
  }

  /**
   * Whether vectors of this size come with masks, conversions and registers that the model lacks.
   */
  public static boolean isAvx512(int vectorBytes) {
    return vectorBytes > MODEL_BYTES;
  }

  public double block(List<Code> block, boolean masked) {
    double cost = 0;
    for (Code code : block) {
      cost += code(code, masked);
    }
    return cost;
  }

  private double code(Code code, boolean masked) {
    return switch (code) {
      case Code.Assign assign ->
          term(assign.value()) + (variation.isMasked(assign) ? parts(assign.target().type()) : 0);
      case Code.Store(_, Term index, Term value)
          when variation.of(index).isUniform() && variation.of(value).isUniform() ->
          1;
      case Code.Store store ->
          term(store.value())
              + access(store.index(), store.value().type())
              + (masked ? SOME * lanes : 0);
      case Code.If branch -> {
        boolean diverges = !variation.of(branch.condition()).isUniform();
        double then = side(branch.then(), masked || diverges);
        double otherwise = side(branch.otherwise(), masked || diverges);
        double odds = trips.odds(branch);
        yield term(branch.condition())
            + (diverges ? 2 + 0.9 * (then + otherwise) : odds * then + (1 - odds) * otherwise);
      }
      case Code.For loop -> trips.of(loop) * turn(loop.body(), masked, variation.diverges(loop));
      case Code.While loop ->
          Trips.OF_WHILE
              * (term(loop.condition())
                  + turn(loop.body(), masked, !variation.of(loop.condition()).isUniform()));
      case Code.Combine combine ->
          combine.values().stream().mapToDouble(this::term).sum()
              + block(combine.fold().step(), masked);
      case Code.Check check -> 1 + term(check.condition());
      case Code.Shuffle shuffle -> LOAD * parts(shuffle.target().type());
      case Code.Serial serial -> {
        Usage usage = Usage.of(serial.body());
        int passed =
            Lists.filter(
                    usage.free(),
                    slot -> slot instanceof Local local && !variation.of(local).isLinear())
                .size();
        // A scatter's mask is mostly its range test, which few lanes fail.
        boolean scatters = serial.body().stream().anyMatch(Code.Store.class::isInstance);
        yield laneByLane(new ScalarCosts(trips).block(serial.body()) + passed)
            * (!masked ? 1 : scatters ? 1.5 : 0.5);
      }
      case Code.Call _ -> CALL;
      default -> 0;
    };
  }

  private double side(List<Code> side, boolean masked) {
    return ScalarCosts.isRare(side) ? 0 : block(side, masked);
  }

  private double turn(List<Code> body, boolean masked, boolean diverges) {
    return diverges ? DIVERGENCE * (4 + block(body, true)) : 1 + block(body, masked);
  }

  private double term(Term term) {
    if (variation.isPattern(term)) {
      return 0;
    }
    if (variation.of(term).isLinear()) {
      return ScalarCosts.term(term);
    }
    return switch (term) {
      case Term.Load load when variation.of(load.index()).isClose() ->
          term(load.index())
              + (LOAD + SIFT) * parts(load.type()) * (double) variation.of(load.index()).step();
      case Term.Load load -> access(load.index(), load.type());
      case Term.Apply apply -> apply(apply);
      default -> 0;
    };
  }

  private double apply(Term.Apply original) {
    double outer = shared;
    shared = 0;
    var apply =
        new Term.Apply(
            original.operator(), original.type(), Lists.map(original.operands(), this::share));
    Optional<Expansion> found = expansions.of(apply);
    double cost = shared;
    shared = outer;
    if (found.isEmpty()) {
      Primitive type = apply.operands().get(apply.operator().typedOperand()).type();
      boolean slow = apply.operator() == Operator.DIVIDE || apply.operator() == Operator.SQRT;
      return cost
          + (slow ? 8 : 1) * Math.max(parts(type), parts(apply.type()))
          + (parts(type) == parts(apply.type()) || apply.type() == Primitive.BOOL ? 0 : 2);
    }
    Expansion expansion = found.orElseThrow();
    return cost
        + (expansion.guard().equals(Terms.FALSE)
            ? laneByLane(ScalarCosts.operation(apply) + 2)
            : term(expansion.guard()) + term(expansion.term()));
  }

  /** Charges for a term once, and gives a stand-in that is free. */
  private Term share(Term term) {
    Spread spread = variation.of(term);
    if (spread.isLinear()) {
      return term;
    }
    double cost = term(term);
    shared += cost;
    return variation.temporary(term.type(), spread);
  }

  private double access(Term index, Primitive element) {
    Spread spread = variation.of(index);
    if (spread.isContiguous() || spread.equals(Spread.NEARLY_CONSECUTIVE)) {
      return term(index)
          + LOAD * parts(element)
          + (spread.isLinear() ? 0 : 3 * parts(Primitive.I64));
    }
    return term(index) + laneByLane(spread.isLinear() ? 1 : 2);
  }

  private double laneByLane(double each) {
    return CALL + lanes * (each + 1);
  }

  private double parts(Primitive type) {
    int bytes = type == Primitive.BOOL ? Integer.BYTES : type.bytes();
    return Math.max(1, lanes * bytes / MODEL_BYTES);
  }
}
