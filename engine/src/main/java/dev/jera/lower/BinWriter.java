package dev.jera.lower;

import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Combiner;
import dev.jera.core.Elementwise;
import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes values to the bins of a scatter, histogram or accumulator. Where several threads combine
 * into the same bins, it uses a native atomic if there is one, compare-and-swap if the value is one
 * word, and striped locks otherwise.
 */
public final class BinWriter {
  /** Powers of two. */
  private static final int CPU_LOCKS = 4096;

  private static final int DEVICE_LOCKS = 1 << 18;
  private static final int BLOCK_LOCKS = 256;

  private final Lowering lowering;
  private final CodeBuilder code;
  private final Retries retries;
  private final Bins bins;
  private final List<View> arrays;

  /** Whether code at a site has the bins to itself. */
  private final Predicate<Site> isAlone;

  private final @Nullable View locks;

  /** What a place's first index must satisfy, besides being in range. */
  private final UnaryOperator<Term> admits;

  private final @Nullable Packed packed;

  /** Bins of scalars in a form that needs no locks. */
  public interface Packed {
    void update(List<Term> indices, UnaryOperator<List<Term>> change);
  }

  private BinWriter(
      Lowering lowering, Bins bins, List<View> arrays, Predicate<Site> isAlone, boolean shared) {
    this.lowering = lowering;
    this.code = lowering.code();
    this.retries = new Retries(code);
    this.packed = null;
    this.bins = bins;
    this.arrays = arrays;
    this.isAlone = isAlone;
    this.admits = _ -> TRUE;
    this.locks =
        shared && needsLocks()
            ? lowering.filled("locks", literal(lockCount()), literal(Primitive.I32, 0))
            : null;
  }

  private BinWriter(BinWriter whole, UnaryOperator<Term> admits, @Nullable Packed packed) {
    this.lowering = whole.lowering;
    this.code = whole.code;
    this.retries = whole.retries;
    this.packed = packed;
    this.bins = whole.bins;
    this.arrays = whole.arrays;
    this.isAlone = whole.isAlone;
    this.locks = whole.locks;
    this.admits = admits;
  }

  /** The writer that also ignores places outside some rows. */
  public BinWriter within(Term from, Term to) {
    return new BinWriter(this, row -> and(lessOrEqual(from, row), less(row, to)), packed);
  }

  /** The writer whose threads update a stand-in for the arrays. */
  public BinWriter through(Packed standIn) {
    return new BinWriter(this, admits, standIn);
  }

  /** For arrays that one thread writes. */
  public static BinWriter exclusive(Lowering lowering, Bins bins, List<View> arrays) {
    return new BinWriter(lowering, bins, arrays, _ -> true, false);
  }

  /** For arrays that many threads write. Make it before they start, since it may set up locks. */
  public static BinWriter shared(Lowering lowering, Bins bins, List<View> arrays) {
    return new BinWriter(lowering, bins, arrays, _ -> false, true);
  }

  /** For bins that are written both here and by any threads that are started from here. */
  static BinWriter accumulator(Lowering lowering, Bins bins) {
    Site owner = lowering.site();
    List<View> arrays = Lists.map(bins.arrays(), lowering::view);
    return new BinWriter(lowering, bins, arrays, site -> site == owner, owner != Site.THREAD);
  }

  public Bins bins() {
    return bins;
  }

  public List<View> arrays() {
    return arrays;
  }

  /** Writes to one place, unless it is out of range. */
  public void write(List<Term> indices, List<Value> values) {
    Term inRange = indices.isEmpty() ? TRUE : admits.apply(indices.getFirst());
    for (int d = 0; d < indices.size(); d++) {
      Term size = arrays.getFirst().shape().get(d);
      inRange = and(inRange, and(lessOrEqual(ZERO, indices.get(d)), less(indices.get(d), size)));
    }
    Term condition = inRange;
    List<View> places = Lists.map(arrays, array -> array.at(indices));
    if (bins.combiner().isEmpty()) {
      code.when(condition, () -> lowering.write(places, values));
      return;
    }
    Combiner combiner = bins.combiner().orElseThrow();
    Runnable update =
        isAlone.test(lowering.site())
            ? () -> combine(combiner, places, values)
            : () -> combineAtomically(combiner, indices, places, values);
    code.emit(new Code.Serial(code.block(() -> code.when(condition, update))));
  }

  /** Combines values into places that no other thread touches. */
  public void combine(Combiner combiner, List<View> places, List<Value> values) {
    lowering.write(
        places,
        Accumulation.combine(lowering, combiner, Lists.map(places, lowering::read), values));
  }

  private void combineAtomically(
      Combiner combiner, List<Term> indices, List<View> places, List<Value> values) {
    UnaryOperator<List<Term>> change =
        old ->
            Value.terms(lowering.apply(combiner.operator(), Lists.concat(Value.of(old), values)));
    if (packed != null) {
      packed.update(indices, change);
      return;
    }
    if (locks != null) {
      Term stripe =
          indices.stream().reduce((a, b) -> add(multiply(a, literal(31)), b)).orElse(ZERO);
      View lock =
          locks.at(
              apply(Operator.AND, stripe, Terms.subtract(locks.shape().getFirst(), Terms.ONE)));
      if (lowering.target().isGrid() && places.stream().allMatch(BinWriter::isWord)) {
        retries.optimistically(lock, places, change);
      } else {
        retries.locked(lock, () -> combine(combiner, places, values));
      }
      return;
    }
    for (int i = 0; i < places.size(); i++) {
      Optional<Access> access = access(combiner, i);
      if (access.isPresent()) {
        eachCell(
            places.get(i), values.get(i), (cell, value) -> atomically(access.get(), cell, value));
      } else {
        retries.swapIn(places.get(i), change);
      }
    }
  }

  private void eachCell(View place, Value value, BiConsumer<View, Term> action) {
    switch (value) {
      case Value.Scalar(Term term) -> action.accept(place, term);
      case View row ->
          code.repeat(
              ZERO,
              row.shape().getFirst(),
              i -> eachCell(place.at(i), lowering.read(row.at(i)), action));
    }
  }

  private void atomically(Access access, View cell, Term value) {
    if (value.type().isFloat() && !lowering.target().isGrid()) {
      retries.swapIn(cell, old -> List.of(add(old.getFirst(), value)));
    } else {
      code.atomic(access, cell.pointer(), cell.offset(), value);
    }
  }

  private static boolean isWord(View place) {
    return place.rank() == 0 && place.pointer().element().bytes() >= Integer.BYTES;
  }

  private int lockCount() {
    return !lowering.target().isGrid()
        ? CPU_LOCKS
        : lowering.isInKernel() ? BLOCK_LOCKS : DEVICE_LOCKS;
  }

  public boolean needsLocks() {
    if (bins.combiner().isEmpty()) {
      return false;
    }
    Combiner combiner = bins.combiner().orElseThrow();
    List<Atom> neutral = combiner.neutral();
    boolean words = neutral.stream().allMatch(value -> value.primitive().bytes() >= Integer.BYTES);
    boolean oneScalar = neutral.size() == 1 && neutral.getFirst().type().rank() == 0;
    boolean allNative =
        IntStream.range(0, neutral.size()).allMatch(i -> access(combiner, i).isPresent());
    return !(words && (oneScalar || allNative));
  }

  /** For each array, the atomic that updates its elements one by one, if all have one. */
  public Optional<List<Access>> atomics() {
    return bins.combiner()
        .filter(_ -> !needsLocks())
        .map(
            combiner ->
                Lists.flatMap(
                    Lists.tabulate(arrays.size(), i -> access(combiner, i)),
                    (Optional<Access> found) -> found.stream().toList()))
        .filter(found -> found.size() == arrays.size());
  }

  /** The atomic that does to each element what the combiner does in one position. */
  private static Optional<Access> access(Combiner combiner, int position) {
    return Elementwise.atomicOperator(combiner, position)
        .map(operator -> Access.valueOf(operator.name()));
  }
}
