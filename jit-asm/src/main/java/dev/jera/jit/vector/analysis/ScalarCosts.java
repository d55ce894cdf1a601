package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.loops.Parts;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** About how long scalar code takes, in simple instructions. */
public class ScalarCosts {
  private static final double BRANCH = 2;
  private static final double SERVICE = 20;

  /** The wait for a load, where there is nothing else to do. Lanes wait for theirs together. */
  private static final double LATENCY = 24;

  protected final Trips trips;

  /** Within a {@code while} loop, few lanes are left to wait together. */
  private int enclosingWhiles;

  public ScalarCosts(Trips trips) {
    this.trips = trips;
  }

  public final double block(List<Code> block) {
    double cost = 0;
    for (Code code : block) {
      cost += code(code);
    }
    return cost;
  }

  /**
   * Whether a side of a branch is a fallback for extreme operands. Double-width products give it
   * away: elementary functions have them there and nowhere else.
   */
  public static boolean isRare(List<Code> block) {
    var search =
        new CodeWalker() {
          boolean found;

          @Override
          public void code(Code code) {
            if (!(code instanceof Code.If)) {
              super.code(code);
            }
          }

          @Override
          public void term(Term term) {
            found |= term instanceof Term.Apply apply && apply.operator() == Operator.MULTIPLY_HIGH;
            super.term(term);
          }
        };
    search.block(block);
    return search.found;
  }

  protected double loop(Code.For loop) {
    return trips.of(loop) * (block(loop.body()) + waiting(loop.body()) + 0.5);
  }

  private double repeat(Code.While loop) {
    enclosingWhiles++;
    double turn = BRANCH + term(loop.condition()) + block(loop.body());
    enclosingWhiles--;
    return Trips.OF_WHILE * (turn + waiting(loop.body()));
  }

  private double waiting(List<Code> body) {
    return enclosingWhiles == 0 && chases(body) ? LATENCY : 0;
  }

  /** Whether what one turn loads decides, with no branch to guess at, where the next one looks. */
  private static boolean chases(List<Code> body) {
    Set<Slot> loaded = new HashSet<>();
    for (Code code : body) {
      if (code instanceof Code.Assign(Local target, Term value)
          && (value instanceof Term.Load || reads(value, loaded))) {
        loaded.add(target);
      }
    }
    Set<Slot> inherited = new HashSet<>(loaded);
    boolean found = false;
    for (Code code : body) {
      if (code instanceof Code.Assign(Local target, Term value)) {
        boolean inherits = reads(value, inherited);
        found |= inherits && value instanceof Term.Load;
        var _ = inherits ? inherited.add(target) : inherited.remove(target);
      }
    }
    return found;
  }

  private static boolean reads(Term term, Set<Slot> slots) {
    return !Parts.everywhere(term, part -> !(part instanceof Local local && slots.contains(local)));
  }

  final double code(Code code) {
    return switch (code) {
      case Code.Assign assign -> term(assign.value());
      case Code.Store store -> 1 + term(store.index()) + term(store.value());
      case Code.If branch ->
          BRANCH
              + term(branch.condition())
              + trips.odds(branch) * side(branch.then())
              + (1 - trips.odds(branch)) * side(branch.otherwise());
      case Code.For loop -> loop(loop);
      case Code.While loop -> repeat(loop);
      case Code.Combine combine -> terms(combine.values()) + block(combine.fold().step());
      case Code.Serial serial -> block(serial.body());
      case Code.Check check -> term(check.condition());
      case Code.Alias _, Code.Table _ -> 0;
      default -> SERVICE;
    };
  }

  private double side(List<Code> side) {
    return isRare(side) ? 0 : block(side);
  }

  static double term(Term term) {
    return switch (term) {
      case Term.Load load -> 1 + term(load.index());
      case Term.Apply apply -> operation(apply) + terms(apply.operands());
      default -> 0;
    };
  }

  /** Arithmetic on an {@code i64} is mostly addressing, which is nearly free. */
  static double operation(Term.Apply apply) {
    Operator operator = apply.operator();
    return switch (operator) {
      case DIVIDE, MODULO, QUOTIENT, REMAINDER, SQRT -> 8;
      case MIN, MAX -> apply.type().isFloat() ? 4 : 1;
      case ADD, SUBTRACT, MULTIPLY -> apply.type() == Primitive.I64 ? 0.3 : 1;
      // Infinities and numbers out of range are tested for.
      case CONVERT ->
          apply.type().isInteger() && apply.operands().getFirst().type().isFloat() ? 6 : 1;
      default -> 1;
    };
  }

  private static double terms(List<Term> terms) {
    double cost = 0;
    for (Term term : terms) {
      cost += term(term);
    }
    return cost;
  }
}
