package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Extents.Extent;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Spread} of every local in lane code, and the assignments that must leave idle
 * lanes alone.
 *
 * <p>Code <i>diverges</i> in a branch or loop that only some lanes run. An assignment there is
 * <i>masked</i> if an idle lane may yet read the old value; otherwise idle lanes get rubbish, and a
 * counter that all running lanes share stays uniform. Only a local with one assignment is linear.
 */
public final class Variation {
  private final Extents extents;
  private final Local lane;
  private final Map<Local, Spread> spreads = new HashMap<>();
  private final Set<Code> masked = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Local, Local> shadows = new HashMap<>();
  private final CodeRewriter firstLanes =
      new CodeRewriter() {
        @Override
        public Local local(Local local) {
          return firstLane(local);
        }
      };
  private boolean changed;
  private boolean pointersVary;

  /**
   * Where a statement stands.
   *
   * @param loop where the innermost loop starts
   * @param divergence the innermost stretch that only some lanes run
   * @param loopAroundDivergence where the innermost loop around that starts
   */
  private record Place(int loop, @Nullable Extent divergence, int loopAroundDivergence) {
    Place diverge(Extent extent) {
      return new Place(loop, extent, loop);
    }

    Place repeat(Extent extent) {
      return new Place(extent.first(), divergence, loopAroundDivergence);
    }
  }

  public Variation(List<Code> body, Local lane) {
    this.extents = new Extents(body);
    this.lane = lane;
    spreads.put(lane, Spread.CONSECUTIVE);
    do {
      changed = false;
      block(body, new Place(0, null, 0));
    } while (changed);
  }

  public Extents extents() {
    return extents;
  }

  public boolean isMasked(Code.Assign assign) {
    return masked.contains(assign);
  }

  /** Whether lanes may disagree on the block that a pointer names, which no vector code can do. */
  public boolean pointersVary() {
    return pointersVary;
  }

  public boolean diverges(Code.For loop) {
    return !of(loop.from()).isUniform() || !of(loop.to()).isUniform();
  }

  /** A new local, which is not in the code. */
  public Local temporary(Primitive type, Spread spread) {
    var local = new Local("lanes", type);
    spreads.put(local, spread);
    return local;
  }

  /** A uniform term for the value that a linear one has in the first lane. */
  public Term firstLane(Term term) {
    return of(term).isUniform() ? term : firstLanes.term(term);
  }

  /** The uniform local that holds the first lane of a linear one. */
  public Local firstLane(Local local) {
    return of(local).isUniform()
        ? local
        : shadows.computeIfAbsent(local, _ -> new Local(local.name(), local.type()));
  }

  /** Whether the term is a constant in each lane. */
  public boolean isPattern(Term term) {
    return switch (term) {
      case Local local -> local == lane;
      case Term.Literal _ -> true;
      case Term.Load _, Term.Query _ -> false;
      case Term.Apply apply ->
          apply.operator() != Operator.TRUNCATE
              && !apply.operator().isPartial(apply.type())
              && apply.operands().stream().allMatch(this::isPattern);
    };
  }

  public Spread of(Term term) {
    return switch (term) {
      case Local local -> spreads.getOrDefault(local, Spread.UNIFORM);
      case Term.Literal _, Term.Query _ -> Spread.UNIFORM;
      case Term.Load load -> of(load.index()).isUniform() ? Spread.UNIFORM : Spread.VARYING;
      case Term.Apply apply -> {
        List<Spread> operands = Lists.map(apply.operands(), this::of);
        if (operands.stream().allMatch(Spread::isUniform)) {
          yield Spread.UNIFORM;
        }
        yield apply.type().isInteger() ? integer(apply, operands) : Spread.VARYING;
      }
    };
  }

  private static Spread integer(Term.Apply apply, List<Spread> operands) {
    Spread left = operands.getFirst();
    Spread right = operands.getLast();
    Term first = apply.operands().getFirst();
    Term last = apply.operands().getLast();
    Operator operator = apply.operator();
    return switch (operator) {
      case ADD -> left.plus(right);
      case SUBTRACT -> left.plus(right.times(-1));
      case NEGATE -> left.times(-1);
      case MULTIPLY ->
          right.isUniform()
              ? scale(left, last)
              : left.isUniform() ? scale(right, first) : Spread.VARYING;
      case SHIFT_LEFT ->
          last instanceof Term.Literal(Constant count)
                  && Long.compareUnsigned(count.bits(), apply.type().bits()) < 0
              ? left.times(1L << count.bits())
              : Spread.VARYING;
      case CONVERT ->
          first.type().isInteger() && apply.type().bytes() <= first.type().bytes()
              ? left
              : nearly(left.isRising());
      case MIN, MAX -> nearly(left.plus(right).isRising());
      case MODULO, REMAINDER, AND -> nearly(left.isRising() && right.isUniform());
      case OR, XOR -> nearly(left.plus(right).isRising());
      case SELECT -> nearly(operands.get(1).isRising() || right.isRising());
      default -> Spread.VARYING;
    };
  }

  private static Spread scale(Spread spread, Term factor) {
    if (factor instanceof Term.Literal(Constant constant)) {
      return spread.times(constant.bits());
    }
    return spread.isLinear() ? Spread.STRIDED : Spread.VARYING;
  }

  private static Spread nearly(boolean rising) {
    return rising ? Spread.NEARLY_CONSECUTIVE : Spread.VARYING;
  }

  private void block(List<Code> block, Place place) {
    block.forEach(code -> code(code, place));
  }

  private void code(Code code, Place place) {
    switch (code) {
      case Code.Assign assign -> {
        if (needsMask(assign.target(), assign, place)) {
          masked.add(assign);
        }
        assign(assign.target(), isMasked(assign) ? Spread.VARYING : of(assign.value()));
      }
      case Code.Alias alias -> pointersVary |= needsMask(alias.target(), alias, place);
      case Code.If branch -> {
        boolean diverges = !of(branch.condition()).isUniform();
        for (List<Code> side : List.of(branch.then(), branch.otherwise())) {
          if (!side.isEmpty()) {
            block(side, diverges ? place.diverge(extents.ofPart(side)) : place);
          }
        }
      }
      case Code.For loop -> {
        assign(loop.index(), of(loop.from()).isUniform() ? Spread.UNIFORM : Spread.VARYING);
        loop(loop, diverges(loop), loop.body(), place);
      }
      case Code.While loop -> loop(loop, !of(loop.condition()).isUniform(), loop.body(), place);
      case Code.Combine(Fold fold, List<Term> values) -> {
        Lists.pairwise(
            fold.operands(), values, (Local operand, Term value) -> assign(operand, of(value)));
        block(fold.step(), place);
      }
      case Code.Shuffle shuffle ->
          assign(
              shuffle.target(),
              shuffle.lane() instanceof Term.Literal ? Spread.UNIFORM : Spread.VARYING);
      case Code.Serial serial -> {
        for (Slot slot : Usage.of(serial.body()).written()) {
          if (slot instanceof Local local) {
            assign(local, Spread.VARYING);
          } else {
            pointersVary |= extents.escapes(slot, serial);
          }
        }
      }
      default -> {}
    }
  }

  private void loop(Code loop, boolean diverges, List<Code> body, Place place) {
    Extent extent = extents.ofPart(loop);
    block(body, (diverges ? place.diverge(extent) : place).repeat(extent));
  }

  private boolean needsMask(Slot target, Code statement, Place place) {
    Extent divergence = place.divergence();
    if (divergence == null || !extents.isMutable(target)) {
      return false;
    }
    Extent uses = extents.of(target);
    boolean readLater =
        uses.last() > divergence.last() || uses.first() < place.loopAroundDivergence();
    boolean hasNoValueYet =
        extents.ofPart(statement).first() < uses.first() && place.loop() < divergence.first();
    return extents.isCarriedIn(target) || (readLater && !hasNoValueYet);
  }

  private void assign(Local local, Spread spread) {
    Spread old = of(local);
    boolean shared = spread.isUniform() && old.isUniform() && !extents.isCarriedIn(local);
    Spread merged = !extents.isMutable(local) || shared ? spread : Spread.VARYING;
    if (!merged.equals(old)) {
      spreads.put(local, merged);
      changed = true;
    }
  }
}
