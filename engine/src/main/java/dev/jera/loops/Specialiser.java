package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the arguments of a kernel that are worth compiling in: small bounds of loops, and divisors
 * that are small or powers of two.
 */
public final class Specialiser {
  /** Stands for an argument that is left as it is. */
  public static final long GENERAL = 0;

  private final Code.Launch launch;
  private final List<Slot> parameters;
  private final Set<Slot> bounds = new HashSet<>();
  private final Set<Slot> divisors = new HashSet<>();

  /** The positions of the parameters that any argument may suit. */
  private final int[] candidates;

  /** Parameters that change from one turn of a loop on the host to the next stay general. */
  public Specialiser(Code.Launch launch, List<Slot> parameters, Set<Slot> changing) {
    this.launch = launch;
    this.parameters = parameters;
    List<Code.Assign> assignments = new ArrayList<>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.For loop && Parts.number(loop.from()).isPresent()) {
          bounds.addAll(reads(loop.to()));
        } else if (code instanceof Code.Assign assign) {
          assignments.add(assign);
        }
        super.code(code);
      }

      @Override
      public void term(Term term) {
        if (term instanceof Term.Apply apply
            && apply.operator().isPartial(apply.type())
            && apply.operands().getLast() instanceof Local divisor) {
          divisors.add(divisor);
        }
        super.term(term);
      }
    }.block(launch.body());
    for (Code.Assign assign : assignments.reversed()) {
      if (bounds.contains(assign.target()) && Parts.everywhere(assign.value(), Parts::isTotal)) {
        bounds.addAll(reads(assign.value()));
      }
    }
    bounds.removeAll(changing);
    divisors.removeAll(changing);
    this.candidates =
        IntStream.range(0, parameters.size()).filter(i -> suits(parameters.get(i), 1)).toArray();
  }

  /** For each parameter, its argument if that is worth compiling in, or else {@link #GENERAL}. */
  public long[] choose(long[] arguments) {
    long[] values = new long[parameters.size()];
    Arrays.setAll(values, i -> suits(parameters.get(i), arguments[i]) ? arguments[i] : GENERAL);
    return values;
  }

  /**
   * Whether a kernel with these values, which {@link #choose} has given, can take the arguments.
   */
  public boolean admits(long[] values, long[] arguments) {
    for (int i : candidates) {
      if (values[i] != GENERAL && values[i] != arguments[i]) {
        return false;
      }
    }
    return true;
  }

  /** Whether {@link #choose} would give these values, which it has given before. */
  public boolean wouldChoose(long[] values, long[] arguments) {
    for (int i : candidates) {
      if (values[i] != arguments[i]
          && (values[i] != GENERAL || suits(parameters.get(i), arguments[i]))) {
        return false;
      }
    }
    return true;
  }

  /** The kernel with the chosen values in place of its parameters. */
  public Code.Launch apply(long[] values) {
    Map<Term, Term> literals = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != GENERAL && parameters.get(i) instanceof Local local) {
        literals.put(local, Terms.literal(local.type(), values[i]));
      }
    }
    var rewriter =
        new CodeRewriter() {
          @Override
          public Term term(Term term) {
            return term instanceof Local ? literals.getOrDefault(term, term) : super.term(term);
          }
        };
    return (Code.Launch) rewriter.copy(launch);
  }

  private boolean suits(Slot parameter, long argument) {
    boolean small = argument <= Nests.SHORT;
    return (small || Long.bitCount(argument) == 1)
        && parameter instanceof Local local
        && local.type().isInteger()
        && argument > 0
        && (divisors.contains(local) || (small && bounds.contains(local)));
  }

  private static Set<Slot> reads(Term term) {
    return Usage.in(walker -> walker.term(term)).read();
  }
}
