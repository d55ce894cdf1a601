package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.ScalarCosts;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Register tiling, by unroll-and-jam. Where an independent loop in lane code holds a short inner
 * loop that loads the same vectors for each of its iterations, several of those iterations share
 * one run of the inner loop. With two registers of lanes, that makes eight accumulators.
 */
final class Jam extends CodeRewriter {
  private static final int ROWS = 4;

  /** How many accumulators keep the multipliers busy. */
  private static final int ENOUGH = 8;

  /** As many as leave registers for the operands. */
  private static final int MOST_ROWS = 10;

  /** The most that one turn of the inner loop may cost, and the rest of the outer loop's turn. */
  private static final double INNER_COST = 14;

  private static final double OUTER_COST = 30;

  private final Variation variation;
  private final Trips trips;
  private final boolean isNarrow;

  /** Narrow lanes are those of a single register. */
  Jam(Variation variation, Trips trips, boolean isNarrow) {
    this.variation = variation;
    this.trips = trips;
    this.isNarrow = isNarrow;
  }

  @Override
  public void code(Code code) {
    tileable(code).ifPresentOrElse(own -> tile((Code.For) code, own), () -> super.code(code));
  }

  boolean suits(Code code) {
    return tileable(code).isPresent();
  }

  /** The {@link #own} locals of a loop that is worth jamming. */
  private Optional<Set<Slot>> tileable(Code code) {
    return code instanceof Code.For loop && isCandidate(loop)
        ? Optional.of(own(loop))
            .filter(
                own ->
                    loop.body().stream()
                        .anyMatch(inner -> inner instanceof Code.For nested && reuses(nested, own)))
        : Optional.empty();
  }

  /** A row that is left over takes as long as a tile. */
  private int height(Code.For loop) {
    long turns = (long) trips.of(loop);
    return IntStream.rangeClosed(ROWS, isNarrow ? MOST_ROWS : ROWS)
        .boxed()
        .min(
            Comparator.comparing(
                rows -> turns / rows * Math.max(rows, ENOUGH) + turns % rows * ENOUGH))
        .orElseThrow();
  }

  private boolean isCandidate(Code.For loop) {
    var costs = new ScalarCosts(trips);
    return loop.independent()
        && loop.scratch().isEmpty()
        && !variation.diverges(loop)
        && trips.of(loop) >= ROWS
        && Carry.folds(loop).stream().noneMatch(Fold::scanned)
        && !Usage.contains(
            loop.body(), code -> code instanceof Code.Serial || code instanceof Code.Alias)
        && costs.block(Lists.filter(loop.body(), code -> !(code instanceof Code.For))) <= OUTER_COST
        && loop.body().stream()
            .allMatch(
                code ->
                    !(code instanceof Code.For inner) || costs.block(inner.body()) <= INNER_COST);
  }

  /** The locals that differ between the loop's iterations, other than its accumulators. */
  private Set<Slot> own(Code.For loop) {
    Set<Slot> own = new HashSet<>(Set.of(loop.index()));
    findOwn(loop.body(), own);
    Carry.folds(loop).forEach(fold -> fold.accumulators().forEach(own::remove));
    return own;
  }

  private void findOwn(List<Code> block, Set<Slot> own) {
    for (Code code : block) {
      if (code instanceof Code.For inner && isShared(inner, own)) {
        findOwn(inner.body(), own);
      } else if (!isShared(code, own)) {
        own.addAll(Usage.of(List.of(code)).written());
      }
    }
  }

  /** Whether one copy of a loop's header, or of an assignment, serves all the rows. */
  private boolean isShared(Code code, Set<Slot> own) {
    return switch (code) {
      case Code.For loop -> ignores(own, walker -> walker.terms(List.of(loop.from(), loop.to())));
      case Code.Assign assign ->
          !variation.extents().isMutable(assign.target())
              && ignores(own, walker -> walker.term(assign.value()));
      default -> false;
    };
  }

  private boolean reuses(Code.For inner, Set<Slot> own) {
    var search =
        new CodeWalker() {
          boolean found;

          @Override
          public void term(Term term) {
            found |=
                term instanceof Term.Load
                    && !variation.of(term).isUniform()
                    && ignores(own, walker -> walker.term(term));
            super.term(term);
          }
        };
    search.block(inner.body());
    return search.found && isShared(inner, own);
  }

  private void tile(Code.For loop, Set<Slot> own) {
    Term from = out.let("from", loop.from());
    Term count = Terms.max(Terms.subtract(loop.to(), from), ZERO);
    int height = height(loop);
    Term tiles = out.let("tiles", Terms.quotient(count, literal(height)));
    List<Renaming> rows = Lists.tabulate(height, _ -> new Renaming(own));
    var tile = new Local("tile", Primitive.I64);
    List<Code> body =
        out.block(
            () -> {
              Term first = out.let("row", add(from, multiply(tile, literal(height))));
              for (int row = 0; row < height; row++) {
                out.assign(rows.get(row).local(loop.index()), add(first, literal(row)));
              }
              jam(loop.body(), own, rows);
            });
    Set<Slot> renamed = new HashSet<>(Usage.of(List.of(loop)).written());
    Carry.folds(loop).forEach(fold -> fold.accumulators().forEach(renamed::remove));
    var rest = new Renaming(renamed);
    out.emit(new Code.For(tile, ZERO, tiles, false, List.of(), body));
    Local index = rest.local(loop.index());
    Term end = out.local("to", loop.to());
    out.emit(
        new Code.For(
            index,
            add(from, multiply(tiles, literal(height))),
            end,
            false,
            List.of(),
            rest.block(loop.body())));
    trips.expect(tile, trips.of(loop) / height);
    trips.expect(index, 0);
  }

  private void jam(List<Code> block, Set<Slot> own, List<Renaming> rows) {
    for (Code code : block) {
      if (!isShared(code, own)) {
        rows.forEach(row -> out.emit(row.copy(code)));
      } else if (code instanceof Code.For inner) {
        out.emit(inner.withBody(out.block(() -> jam(inner.body(), own, rows))));
      } else {
        out.emit(copy(code));
      }
    }
  }

  private static boolean ignores(Set<Slot> own, Consumer<CodeWalker> walk) {
    return Collections.disjoint(own, Usage.in(walk).read());
  }
}
