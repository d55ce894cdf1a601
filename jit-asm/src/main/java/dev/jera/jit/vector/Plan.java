package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.ScalarCosts;
import dev.jera.jit.vector.analysis.Survey;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.jit.vector.analysis.VectorCosts;
import dev.jera.jit.vector.reshape.Carry;
import dev.jera.jit.vector.reshape.Mirror;
import dev.jera.jit.vector.reshape.Strips;
import dev.jera.jit.vector.widen.LaneCode;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Which loops of a kernel go in lanes: on each path into a nest, the one that makes it cheapest, or
 * none.
 *
 * <p>Note [Pinned loops]. A float reduction rounds differently in lanes, so whether it goes there
 * is settled by a plan that knows the code alone. A plan that also knows a launch's sizes keeps to
 * those choices, and is free in all others.
 */
final class Plan {
  /** Vector code must promise at least this much of a gain. */
  static final double MARGIN = 0.85;

  private static final double SLIGHT_GAIN = 2;

  private static final int ROWS_OF_A_TILE = 8;

  /** The cost of transposing one element, beside scalar code. */
  static final double COPY = 1.2;

  private final Trips trips;
  private final Map<Pointer, List<Term>> shapes = new HashMap<>();
  private final Map<Code.For, Verdict> verdicts = new IdentityHashMap<>();
  private final Map<Code.For, Map<Integer, Strips>> strips = new IdentityHashMap<>();
  private final Reshaper reshaper;
  private final List<Code> body;
  private final boolean eager;
  private final double gain;
  private final Optional<Pins> pins;

  /** The indices of the loops whose float reductions go in lanes. See Note [Pinned loops]. */
  record Pins(Set<Local> indices) {
    static final Pins NONE = new Pins(Set.of());

    boolean hold(Code code) {
      return code instanceof Code.For loop && indices.contains(loop.index());
    }
  }

  /** The number of lanes, or none and the reason. */
  private record Verdict(int lanes, String remark) {
    boolean isChosen() {
      return lanes > 0;
    }
  }

  /** An eager plan also takes loops that do not pay, where that cannot change a result. */
  static Plan blind(List<Code> kernel, boolean eager) {
    return new Plan(kernel, Survey.of(kernel), Optional.empty(), eager);
  }

  static Plan informed(List<Code> kernel, Trips trips, Pins pins, boolean eager) {
    return new Plan(kernel, trips, Optional.of(pins), eager);
  }

  private Plan(List<Code> kernel, Trips trips, Optional<Pins> pins, boolean eager) {
    this.trips = trips;
    this.pins = pins;
    this.eager = eager;
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.Allocate allocate) {
          shapes.put(allocate.target(), allocate.shape());
        }
        super.code(code);
      }
    }.block(kernel);
    this.reshaper = new Reshaper(trips, pins, this::weigh);
    this.body = reshaper.block(kernel);
    this.gain = new ScalarCosts(trips).block(body) / weigh(body, COPY);
  }

  /** Whether this side of the box is the rows of a product that is tiled for the cache. */
  boolean isBlockedAlong(Code.Range range) {
    return reshaper.isBlockedAlong(range);
  }

  /** Settles each loop of the block, and gives its cost then. */
  private double weigh(List<Code> block, double copy) {
    return new ScalarCosts(trips) {
      @Override
      protected double loop(Code.For loop) {
        double without = super.loop(loop);
        return loop.independent() ? Plan.this.weigh(loop, without, copy) : without;
      }
    }.block(block);
  }

  /** How much faster the whole kernel is expected to be. */
  double gain() {
    return gain;
  }

  /** How many statements go in lanes. */
  int statements() {
    return Usage.statements(List.copyOf(chosen()));
  }

  boolean isEmpty() {
    return chosen().isEmpty();
  }

  Pins pins() {
    return new Pins(
        Set.copyOf(Lists.map(Lists.filter(chosen(), Plan::roundsInLanes), Code.For::index)));
  }

  /** The lanes of each loop in turn, or 0. Plans of a kernel that agree on them are alike. */
  List<Integer> lanes(int vectorBytes) {
    return Lists.map(visible(), loop -> isChosen(loop) ? lanes(loop, vectorBytes) : 0);
  }

  /** The most lanes of a loop along this side of the box, or the rows of a tile, or 1. */
  int lanesAlong(Code.Range range, int vectorBytes) {
    return chosen().stream()
        .filter(loop -> loop.from() == range.start())
        .mapToInt(loop -> lanes(loop, vectorBytes))
        .max()
        .orElse(reshaper.hasMovedInside(range) ? ROWS_OF_A_TILE : 1);
  }

  private int lanes(Code.For loop, int vectorBytes) {
    return strips(loop, vectorBytes).lanes();
  }

  private Strips strips(Code.For loop, int vectorBytes) {
    return strips
        .computeIfAbsent(loop, _ -> new HashMap<>())
        .computeIfAbsent(vectorBytes, _ -> new Strips(loop, shapes, trips, vectorBytes));
  }

  private List<Code.For> chosen() {
    return Lists.filter(visible(), this::isChosen);
  }

  /** The loops that are not inside one that goes in lanes. */
  private List<Code.For> visible() {
    List<Code.For> loops = new ArrayList<>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.For loop) {
          loops.add(loop);
        }
        if (!isChosen(code)) {
          super.code(code);
        }
      }
    }.block(body);
    return loops;
  }

  /** The kernel without vectors, but with its float reductions in the order that they give. */
  List<Code> scalar() {
    return rewrite((loop, mirror) -> mirror.run(loop.from(), loop.to()));
  }

  List<Code> vector(
      int vectorBytes,
      Function<LaneCode, List<Code>> widen,
      BiFunction<List<Code>, List<Local>, Code> outline) {
    return rewrite((loop, mirror) -> strips(loop, vectorBytes).driver(widen, outline, mirror));
  }

  /** A line for each loop that could have gone in lanes and is not inside one that does. */
  List<String> report() {
    List<String> lines = new ArrayList<>();
    new CodeWalker() {
      private int depth;
      private int count;

      @Override
      public void code(Code code) {
        Verdict verdict = verdicts.get(code);
        if (verdict != null) {
          lines.add("  ".repeat(depth) + "loop " + ++count + ": " + verdict.remark());
        }
        if (verdict == null || !verdict.isChosen()) {
          depth += verdict == null ? 0 : 1;
          super.code(code);
          depth -= verdict == null ? 0 : 1;
        }
      }
    }.block(body);
    return lines;
  }

  /**
   * The cost of the loop, given what it costs if it stays scalar and its inner loops do their best.
   */
  private double weigh(Code.For loop, double without, double copy) {
    boolean pinned = pins.filter(fixed -> fixed.hold(loop)).isPresent();
    if (!pinned
        && pins.filter(fixed -> roundsInLanes(loop) || Usage.contains(loop.body(), fixed::hold))
            .isPresent()) {
      return refuse(loop, "it would change the order of a float reduction", without);
    }
    Optional<String> obstacle = Strips.obstacle(loop, shapes);
    if (obstacle.isPresent()) {
      return refuse(loop, obstacle.orElseThrow(), without);
    }
    Strips strips = strips(loop, VectorCosts.MODEL_BYTES);
    if (!pinned && strips.isIdle()) {
      return refuse(loop, "it has too few iterations, or arrays too large", without);
    }
    Optional<Double> cost = strips.cost(copy);
    if (cost.isEmpty()) {
      return refuse(loop, "iterations disagree on which array a name stands for", without);
    }
    double with = cost.orElseThrow();
    boolean inner = Usage.contains(loop.body(), this::isChosen);
    double scalar = new ScalarCosts(trips).block(List.of(loop));
    // Inner loops that gain little have no benefit of the doubt, since each has a tail to pay for.
    double doubtful = SLIGHT_GAIN * without > scalar ? scalar : without;
    boolean pays = with < Math.min(without, MARGIN * doubtful);
    boolean forced = pinned || (eager && !inner && !roundsInLanes(loop));
    if (!pays && !forced) {
      return refuse(
          loop,
          inner ? "an inner loop gains more" : "too much of it would go lane by lane",
          without);
    }

    String remark =
        "vectorised in "
            + strips.lanes()
            + " lanes"
            + (strips.packs() ? " on packed rows" : "")
            + ", for an estimated gain of "
            + Math.round(10 * scalar / with) / 10.0;
    verdicts.put(loop, new Verdict(strips.lanes(), remark));
    return pays ? with : without;
  }

  private static boolean roundsInLanes(Code.For loop) {
    return Carry.folds(loop).stream().anyMatch(Carry::needsMirror);
  }

  private double refuse(Code.For loop, String reason, double cost) {
    verdicts.put(loop, new Verdict(0, "scalar, since " + reason));
    return cost;
  }

  private boolean isChosen(Code code) {
    Verdict verdict = verdicts.get(code);
    return verdict != null && verdict.isChosen();
  }

  private List<Code> rewrite(BiFunction<Code.For, Mirror, List<Code>> chosen) {
    List<Code> blocks = new ArrayList<>();
    List<Code> rewritten =
        new CodeRewriter() {
          @Override
          public Term term(Term term) {
            return term;
          }

          @Override
          public void code(Code code) {
            Verdict verdict = verdicts.get(code);
            if (verdict != null && verdict.isChosen()) {
              var mirror = new Mirror((Code.For) code, verdict.lanes());
              blocks.addAll(mirror.blocks());
              out.emit(chosen.apply((Code.For) code, mirror));
            } else {
              super.code(code);
            }
          }
        }.block(body);
    return Lists.concat(blocks, rewritten);
  }
}
