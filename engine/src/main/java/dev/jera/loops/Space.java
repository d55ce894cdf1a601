package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Usage;
import dev.jera.loops.Parts.Offset;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/**
 * Reads the integers in a loop as linear forms in its index, the indices of inner loops, and the
 * locals that it does not change.
 *
 * <p>A form always agrees with its term in the term's own width. It equals the term as a whole
 * number if those locals are {@linkplain #SMALL small}, which the split loop tests as it runs.
 */
final class Space {
  /** A small value is at least {@code -SMALL} and below {@code SMALL}. */
  static final long SMALL = 1L << 40;

  private static final double SAFE_MAGNITUDE = 0x1p60;
  private static final int MOST_FACTORS = 8;
  private static final int DEEPEST_DEFINITION = 3;

  private final Local index;
  private final Facts facts;
  private final Set<Slot> varying;
  private final Map<Local, Linear> forms = new HashMap<>();
  private final SequencedMap<Local, Extent> inner = new LinkedHashMap<>();

  /** The first and the last value of an inner index. */
  private record Extent(Linear first, Linear last) {}

  /**
   * That a form in the index and fixed locals is not negative.
   *
   * @param small the locals that must be small for it to mean what it should
   * @param premises other constraints that it needs for that
   */
  record Constraint(Linear form, Set<Local> small, List<Constraint> premises) {
    Constraint given(List<Constraint> more) {
      return new Constraint(form, small, Lists.concat(premises, more));
    }
  }

  Space(Code.For loop, Facts facts) {
    this.index = loop.index();
    this.facts = facts;
    this.varying = Usage.of(List.of(loop)).written();
    forms.put(index, Linear.of(index));
  }

  boolean isFixed(Term term) {
    return Parts.everywhere(
        term, part -> part instanceof Local local ? !varying.contains(local) : Parts.isTotal(part));
  }

  /** For a local that is assigned once. */
  void define(Local local, Term value) {
    form(value).ifPresent(form -> forms.put(local, form));
  }

  /** Notes an inner loop, and says whether its bounds are fixed. */
  boolean enter(Code.For loop) {
    Optional<Linear> first = form(loop.from());
    Optional<Linear> end = form(loop.to());
    if (first.isPresent() && end.isPresent()) {

      inner.put(loop.index(), new Extent(first.get(), end.get().plus(-1)));
      forms.put(loop.index(), Linear.of(loop.index()));
    }
    return isFixed(loop.from()) && isFixed(loop.to());
  }

  Optional<Linear> form(Term term) {
    if (term.type() != Primitive.I64 && term.type() != Primitive.I32) {
      return Optional.empty();
    }
    return switch (term) {
      case Term.Literal literal -> Optional.of(Linear.of(literal.value().bits()));
      case Local local when varying.contains(local) -> Optional.ofNullable(forms.get(local));
      case Local local -> fixed(local, DEEPEST_DEFINITION);
      case Apply apply -> form(apply).filter(form -> form.factors().size() <= MOST_FACTORS);
      case Term.Load _, Term.Query _ -> Optional.empty();
    };
  }

  /** What makes {@code high - low - gap} natural in every turn of the inner loops. */
  Optional<Constraint> atMost(Linear low, long gap, Linear high) {
    Set<Local> small = new LinkedHashSet<>();
    if (magnitude(low, small) + magnitude(high, small) > SAFE_MAGNITUDE) {
      return Optional.empty();
    }
    Linear least = high.minus(low).plus(-gap);

    for (Map.Entry<Local, Extent> entry : inner.reversed().entrySet()) {
      long factor = least.factor(entry.getKey());
      Extent extent = entry.getValue();
      if (factor != 0) {
        least = least.substitute(entry.getKey(), factor > 0 ? extent.first() : extent.last());
      }
    }
    return Optional.of(new Constraint(least, small, List.of()));
  }

  /** What keeps a form within {@code i32}. */
  Optional<List<Constraint>> unwrapped(Linear form) {
    List<Constraint> both = new ArrayList<>();
    atMost(Linear.of(Integer.MIN_VALUE), 0, form).ifPresent(both::add);
    atMost(form, 0, Linear.of(Integer.MAX_VALUE)).ifPresent(both::add);
    return both.size() == 2 ? Optional.of(both) : Optional.empty();
  }

  /** Sees through {@code n - 1} and {@code i32.i64 n}, to the size that they come from. */
  private Optional<Linear> fixed(Term term, int depth) {
    Term definition = facts.expand(term);
    Optional<Offset> step =
        Parts.offset(definition)
            .or(() -> Parts.narrowed(definition).map(wide -> new Offset(wide, 0)));
    return step.filter(_ -> depth > 0)
        .flatMap(sum -> fixed(sum.base(), depth - 1).map(base -> base.plus(sum.amount())))
        .or(() -> term instanceof Local local ? Optional.of(Linear.of(local)) : Optional.empty());
  }

  private Optional<Linear> form(Apply apply) {
    Term first = apply.operands().getFirst();
    Term last = apply.operands().getLast();
    return switch (apply.operator()) {
      case ADD -> form(first).flatMap(a -> form(last).map(b -> a.plus(1, b)));
      case SUBTRACT -> form(first).flatMap(a -> form(last).map(a::minus));
      case NEGATE -> form(first).map(a -> a.times(-1));
      case MULTIPLY -> scaled(first, last).or(() -> scaled(last, first));
      case CONVERT -> {
        if (apply.type() == Primitive.I32) {
          yield form(first);
        }
        yield first instanceof Local narrow && narrow.type() == Primitive.I32 && isFixed(narrow)
            ? Optional.of(Linear.of(narrow))
            : Optional.empty();
      }
      default -> Optional.empty();
    };
  }

  private Optional<Linear> scaled(Term term, Term factor) {
    return factor instanceof Term.Literal literal
        ? form(term).map(form -> form.times(literal.value().bits()))
        : Optional.empty();
  }

  /** A bound on the form's absolute value, which holds if the locals that it adds are small. */
  private double magnitude(Linear form, Set<Local> small) {
    double total = Math.abs((double) form.constant());
    for (Map.Entry<Local, Long> entry : form.factors().entrySet()) {
      Extent extent = inner.get(entry.getKey());
      if (extent == null && !entry.getKey().equals(index)) {
        small.add(entry.getKey());
      }
      double most =
          extent == null
              ? (double) SMALL
              : Math.max(magnitude(extent.first(), small), magnitude(extent.last(), small)) + 1;
      total += most * Math.abs((double) entry.getValue());
    }
    return total;
  }
}
