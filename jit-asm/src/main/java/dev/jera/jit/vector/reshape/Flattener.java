package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Affines;
import dev.jera.jit.vector.analysis.Extents;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.loops.Parts;
import dev.jera.util.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Makes one loop of two that work element by element on short rows. Where every row starts as the
 * last one ends, the first row's loop can simply go on through all the others.
 */
public final class Flattener extends CodeWalker {
  /** Longer rows leave few lanes idle. */
  private static final int LONGEST = 64;

  private final Code.For outer;
  private final Code.For inner;
  private final Term width;
  private final Set<Slot> written;
  private final Affines affines;
  private final Extents extents;
  private final Set<Term> conditions = new LinkedHashSet<>();

  /** Whether the indices are used for nothing but to find elements. */
  private boolean isElementwise = true;

  private Flattener(Code.For outer, Code.For inner) {
    this.outer = outer;
    this.inner = inner;
    this.width = subtract(inner.to(), inner.from());
    this.written = Usage.of(List.of(outer)).written();
    this.affines = new Affines(written);
    this.extents = new Extents(List.of(outer));
    affines.enter(outer.index());
    affines.enter(inner.index());
  }

  /** What stands for the nest, if the launch that was sampled could run it as one loop. */
  public static Optional<List<Code>> run(Code.For outer, Trips trips) {
    return isPlain(outer)
            && !outer.body().isEmpty()
            && outer.body().getLast() instanceof Code.For inner
            && isPlain(inner)
            && trips.of(inner) <= LONGEST
            && Usage.count(outer.body(), Flattener::isMoreThanArithmetic) == 1
        ? new Flattener(outer, inner).flatten(trips)
        : Optional.empty();
  }

  private static boolean isPlain(Code.For loop) {
    return loop.independent() && loop.scratch().isEmpty();
  }

  private static boolean isMoreThanArithmetic(Code code) {
    return !(code instanceof Code.Assign || code instanceof Code.Store || code instanceof Code.If);
  }

  private Optional<List<Code>> flatten(Trips trips) {
    List<Code> before = outer.body().subList(0, outer.body().size() - 1);
    block(before);
    block(inner.body());
    conditions.add(Terms.less(outer.from(), outer.to()));
    conditions.add(Terms.less(inner.from(), inner.to()));
    Term fits = conditions.stream().reduce(Terms::and).orElseThrow();
    if (!isElementwise
        || !before.stream().allMatch(Code.Assign.class::isInstance)
        || !Parts.everywhere(
            width, part -> !(part instanceof Local local && written.contains(local)))
        || !trips.sample().confirms(fits)) {
      return Optional.empty();
    }
    var copy = new Renaming(written);
    Term end = add(inner.from(), multiply(subtract(outer.to(), outer.from()), width));
    var flat =
        new Code.For(
            copy.local(inner.index()),
            inner.from(),
            end,
            true,
            List.of(),
            copy.block(inner.body()));
    trips.expect(flat.index(), trips.of(outer) * trips.of(inner));
    List<Code> once =
        Lists.concat(
            List.of(new Code.Assign(copy.local(outer.index()), outer.from())), copy.block(before));
    List<Code> rows = Lists.concat(before, List.of(inOrder(inner, inner.body())));
    return Optional.of(
        List.of(
            new Code.If(fits, Lists.concat(once, List.of(flat)), List.of(inOrder(outer, rows)))));
  }

  private static Code inOrder(Code.For loop, List<Code> body) {
    return new Code.For(loop.index(), loop.from(), loop.to(), false, List.of(), body);
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Assign(Local target, Term value)
        && !extents.isMutable(target)
        && affines.of(value).isPresent()) {
      affines.define(target, value);
    } else if (code instanceof Code.Store store) {
      isElementwise &= access(store.index());
      term(store.value());
    } else {
      super.code(code);
    }
  }

  @Override
  public void term(Term term) {
    if (term instanceof Term.Load load && access(load.index())) {
      return;
    }
    if (term instanceof Local) {
      isElementwise &= affines.of(term).map(Affine::isInvariant).orElse(true);
    }
    super.term(term);
  }

  /** Whether the index is affine, in which case it must go on from row to row. */
  private boolean access(Term index) {
    Optional<Affine> affine = affines.of(index);
    affine.ifPresent(
        place ->
            conditions.add(
                Terms.equal(
                    place.factor(outer.index()), multiply(place.factor(inner.index()), width))));
    return affine.isPresent();
  }
}
