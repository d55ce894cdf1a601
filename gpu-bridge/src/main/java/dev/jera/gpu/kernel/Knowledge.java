package dev.jera.gpu.kernel;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What is known about values at the point that partial evaluation has reached. */
final class Knowledge {
  /** How many of the latest bounds on sums are tried as parts of another sum. */
  private static final int RECENT = 12;

  private final Map<Local, Linear> forms = new HashMap<>();
  private final Map<Linear, Local> names = new HashMap<>();
  private final Map<Local, Term.Apply> definitions = new HashMap<>();

  private final Map<Local, Range> ranges = new HashMap<>();
  private final List<Bound> bounds = new ArrayList<>();
  private final Map<Object, Local> computed = new HashMap<>();

  /** Undoes the changes to the three above, which hold only within a branch or loop. */
  private final List<Runnable> trail = new ArrayList<>();

  private record Bound(Linear sum, Range range) {}

  int mark() {
    return trail.size();
  }

  void forget(int mark) {
    while (trail.size() > mark) {
      trail.removeLast().run();
    }
  }

  /** The local that holds the result of a computation, which is made now unless it has been. */
  Local reuse(Object computation, Supplier<Local> compute) {
    Local known = computed.get(computation);
    if (known == null) {
      known = compute.get();
      computed.put(computation, known);
      trail.add(() -> computed.remove(computation));
    }
    return known;
  }

  /** Notes how a condition comes about. */
  void define(Local condition, Term.Apply meaning) {
    definitions.put(condition, meaning);
  }

  Linear form(Term integer) {
    if (integer instanceof Term.Literal(Constant value)) {
      return Linear.of(value.bits());
    }
    int age = forms.size();
    return forms.computeIfAbsent(
        (Local) integer, atom -> new Linear(List.of(new Linear.Part(age, atom, 1)), 0));
  }

  /** An {@code i64} that stands for the sum. No step need have computed it. */
  Term name(Linear sum) {
    if (sum.parts().isEmpty()) {
      return Terms.literal(sum.constant());
    }
    Local name = names.computeIfAbsent(sum, _ -> new Local("sum", Primitive.I64));
    forms.put(name, sum);
    return name;
  }

  Range range(Term term) {
    return term.type().isFloat() ? Range.ANY : range(form(term));
  }

  Range range(Linear sum) {
    Range range = partwise(sum);
    if (sum.parts().size() > 1) {
      Linear rest = sum;
      Range known = Range.exactly(0);
      for (int i = bounds.size() - 1; i >= Math.max(0, bounds.size() - RECENT); i--) {
        Bound bound = bounds.get(i);
        long times = rest.multipleOf(bound.sum());
        if (times != 0) {
          rest = rest.minus(bound.sum().times(times));
          known = known.plus(bound.range().times(times));
        }
      }
      range = range.intersection(known.plus(partwise(rest)));
    }
    return range;
  }

  /** Whether the sum certainly does not wrap, so that the laws of whole numbers hold for it. */
  boolean isExact(Linear sum) {
    return !partwise(sum).equals(Range.ANY);
  }

  private Range partwise(Linear sum) {
    Range range = Range.exactly(sum.constant());
    for (Linear.Part part : sum.parts()) {
      range = range.plus(atomRange(part.atom()).times(part.factor()));
    }
    return range;
  }

  private Range atomRange(Local atom) {
    return ranges.getOrDefault(atom, Range.of(atom.type()));
  }

  /** The term, or the literal that it is known to equal. */
  Term settle(Term term) {
    Range range = range(term);
    return range.isExact() ? Terms.literal(term.type(), range.low()) : term;
  }

  /** Notes that a term lies within a range from here on. */
  void bound(Term term, Range within) {
    if (term.type().isFloat() || term instanceof Term.Literal) {
      return;
    }
    Linear sum = form(term);
    Range range = range(sum).intersection(within).plus(Range.exactly(sum.constant()).times(-1));
    sum = sum.withoutConstant();
    long divisor = sum.commonDivisor(0);
    if (isExact(sum)) {
      sum = sum.over(divisor);
      range = new Range(Math.ceilDiv(range.low(), divisor), Math.floorDiv(range.high(), divisor));
    }
    if (sum.parts().size() == 1 && sum.parts().getFirst().factor() == 1) {
      Local atom = sum.parts().getFirst().atom();
      Range before = atomRange(atom);
      ranges.put(atom, before.intersection(range));
      trail.add(() -> ranges.put(atom, before));
    } else if (range.low() <= range.high()) {
      bounds.add(new Bound(sum, range));
      trail.add(bounds::removeLast);
    }
  }

  /** Notes that a condition holds, or does not, from here on. */
  void assume(Term condition, boolean holds) {
    bound(condition, Range.exactly(holds ? 1 : 0));
    Term.Apply meaning = condition instanceof Local local ? definitions.get(local) : null;
    if (meaning == null) {
      return;
    }
    Term a = meaning.operands().getFirst();
    Term b = meaning.operands().getLast();
    switch (meaning.operator()) {
      case NOT -> assume(a, !holds);
      case AND, OR -> {
        if (holds == (meaning.operator() == Operator.AND)) {
          assume(a, holds);
          assume(b, holds);
        }
      }
      case LESS -> order(holds ? a : b, holds ? b : a, holds ? 1 : 0);
      case LESS_OR_EQUAL -> order(holds ? a : b, holds ? b : a, holds ? 0 : 1);
      case EQUAL, NOT_EQUAL -> {
        if (holds == (meaning.operator() == Operator.EQUAL)) {
          order(a, b, 0);
          order(b, a, 0);
        }
      }
      default -> {}
    }
  }

  private void order(Term lower, Term upper, long gap) {
    if (areOrdered(lower, upper)) {
      bound(lower, new Range(Long.MIN_VALUE, range(upper).high() - gap));
      bound(upper, new Range(range(lower).low() + gap, Long.MAX_VALUE));
    }
  }

  /** Whether the terms compare as their ranges do. */
  boolean areOrdered(Term a, Term b) {
    return !a.type().isFloat()
        && (a.type() != Primitive.U64 || (range(a).isNatural() && range(b).isNatural()));
  }

  /** The range of {@code a - b} as whole numbers, with its ends cut to -1 and 1. */
  Range comparison(Term a, Term b) {
    if (!areOrdered(a, b)) {
      return new Range(-1, 1);
    }
    Range left = range(a);
    Range right = range(b);
    var signs =
        new Range(Long.compare(left.low(), right.high()), Long.compare(left.high(), right.low()));
    if (a.equals(b) || !left.plus(right.times(-1)).equals(Range.ANY)) {
      Range gap = range(form(a).minus(form(b)));
      return signs.intersection(new Range(Long.signum(gap.low()), Long.signum(gap.high())));
    }
    return signs;
  }
}
