package dev.jera.jit.vector.reshape;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.subtract;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Trips;
import dev.jera.jit.vector.reshape.Accesses.Access;
import dev.jera.jit.vector.reshape.Accesses.Range;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Packing. Where each lane walks along its own row of an array, the strip's rows are transposed
 * into a block with the lane innermost, used there, and transposed back if they were written. That
 * turns gathers into plain loads, and pays most where a row is read many times.
 *
 * <p>Only elements that the loop is sure to touch are copied. Whether every other access stays
 * among them is tested once, before the loop. A read that would fail that test in the sampled
 * launch is left on the original, and so is a whole row that would fail any other.
 */
final class Staging {
  /** The most elements of one row. */
  private static final long LONGEST = 1 << 16;

  /** How many elements may be copied for each that is used. */
  private static final long SPARSEST = 8;

  private final Local index;
  private final Local lane;
  private final int lanes;
  private final Entry entry;
  private final List<Window> windows = new ArrayList<>();
  private final Map<Object, Term.Load> places = new IdentityHashMap<>();
  private double copies;

  /** The elements from {@code start + index * stride} on, as many as the length, and their copy. */
  private record Window(
      Pointer array, Term start, Term stride, Term length, Pointer copy, boolean in, boolean out) {
    /** Whether the rows are very short, and each starts where the last ends. */
    boolean isWoven() {
      return isClose(stride) && length.equals(stride);
    }
  }

  Staging(Local index, List<Code> body, Local lane, int lanes, Trips trips, Entry entry) {
    this.index = index;
    this.lane = lane;
    this.lanes = lanes;
    this.entry = entry;
    var effects = new Effects(body);
    Set<Pointer> aliased = effects.aliased();
    Map<List<?>, List<Access>> groups = new LinkedHashMap<>();
    for (Access access : Accesses.of(index, body, trips)) {
      Pointer array = access.pointer();
      if (!aliased.contains(array) && !effects.passed.contains(array)) {
        List<?> row =
            effects.stored.contains(array)
                ? List.of()
                : List.of(stride(access), access.index().map(Affine::invariant));
        groups.computeIfAbsent(List.of(array, row), _ -> new ArrayList<>()).add(access);
      }
    }
    groups.values().forEach(this::consider);
  }

  /** About how many elements are copied for each iteration. */
  double copies() {
    return copies;
  }

  /** The body, on the copies. */
  List<Code> redirect(List<Code> body) {
    return new CodeRewriter() {
      @Override
      public Term term(Term term) {
        Term.Load place = places.get(term);
        return place == null ? super.term(term) : place;
      }

      @Override
      public void code(Code code) {
        Term.Load place = places.get(code);
        if (place != null && code instanceof Code.Store store) {
          out.store(place.pointer(), place.index(), term(store.value()));
        } else {
          super.code(code);
        }
      }
    }.block(body);
  }

  /** Fills the copies for the strip that starts at the given iteration. */
  void copyIn(CodeBuilder out, Term first) {
    for (Window window : Lists.filter(windows, Window::in)) {
      Transposer.call(out, rows(window, first), packed(window), literal(lanes), window.length());
    }
  }

  void copyOut(CodeBuilder out, Term first) {
    for (Window window : Lists.filter(windows, Window::out)) {
      if (window.isWoven()) {
        weave(out, window, first);
      } else {
        Transposer.call(out, packed(window), rows(window, first), window.length(), literal(lanes));
      }
    }
  }

  /** Writes such rows back by shuffles, since they are too short for a square of registers. */
  private void weave(CodeBuilder out, Window window, Term first) {
    int length = (int) ((Term.Literal) window.length()).value().bits();
    List<Local> columns =
        Lists.tabulate(
            length,
            column ->
                out.local(
                    "column",
                    new Term.Load(window.copy(), Relayout.across(literal(column), lane, lanes))));
    for (int vector = 0; vector < length; vector++) {
      Term place = add(literal((long) vector * lanes), lane);
      // A quotient by multiplication, so that it is a constant in each lane.
      Term scaled = multiply(place, literal(Math.ceilDiv(1 << 16, length)));
      Term row = Terms.apply(Operator.SHIFT_RIGHT, scaled, literal(16));
      Term own = subtract(place, multiply(row, literal(length)));
      Term woven = null;
      for (int column = 0; column < length; column++) {
        var moved = new Local("moved", window.array().element());
        out.emit(new Code.Shuffle(moved, columns.get(column), row));
        woven =
            woven == null
                ? moved
                : out.local("woven", Terms.select(equal(own, literal(column)), moved, woven));
      }
      out.store(
          window.array(), rows(window, first).index(ZERO, place), Objects.requireNonNull(woven));
    }
  }

  private static Transposer.Matrix rows(Window window, Term first) {
    return new Transposer.Matrix(
        window.array(), add(window.start(), multiply(first, window.stride())), window.stride());
  }

  private Transposer.Matrix packed(Window window) {
    return new Transposer.Matrix(window.copy(), ZERO, literal(lanes));
  }

  private void consider(List<Access> group) {
    Term stride = stride(group.getFirst());
    if (List.of(ZERO, ONE, literal(-1)).contains(stride)
        || !group.stream().allMatch(access -> stride(access).equals(stride))) {
      return;
    }
    boolean written = group.stream().anyMatch(Access::isStore);
    if (!written && isClose(stride)) {
      return;
    }
    List<Access> sure =
        Lists.filter(group, access -> access.sure() && !entry.sample.refutes(happens(access)));
    List<Access> anchors =
        written
            ? abutting(
                Lists.filter(
                    sure,
                    access -> access.isStore() && (hasStep(access, 1) || isField(access, group))))
            : Lists.filter(sure, access -> hasStep(access, SPARSEST) || isField(access, group));
    if (!anchors.isEmpty()) {
      stage(group, anchors, stride, written);
    }
  }

  /** Whether the access is one of several, and keeps to one place in the row. */
  private boolean isField(Access access, List<Access> group) {
    return group.size() > 1 && offset(access).isInvariant();
  }

  private static boolean isClose(Term stride) {
    return stride instanceof Term.Literal(Constant step) && Spread.stepped(step.bits()).isClose();
  }

  /** The first store, and those that go on where it ends, as the parts of a split loop do. */
  private List<Access> abutting(List<Access> stores) {
    List<Access> chain = new ArrayList<>();
    for (Access store : stores) {
      if (chain.isEmpty() || entry.sample.confirms(follows(chain.getLast(), store))) {
        chain.add(store);
      }
    }
    return chain;
  }

  private Term follows(Access first, Access second) {
    return equal(add(end(first, Terms::max), ONE), end(second, Terms::min));
  }

  private void stage(List<Access> group, List<Access> anchors, Term stride, boolean written) {
    Term start = entry.let("start", extreme(anchors, Terms::min));
    Term last = entry.let("last", extreme(anchors, Terms::max));
    Term span = add(subtract(last, start), ONE);
    boolean fills = written && isClose(stride) && entry.sample.confirms(equal(span, stride));
    Term length = fills ? stride : entry.let("length", span);
    List<Access> staged =
        Lists.filter(
            group, access -> written || !entry.sample.refutes(within(access, start, last)));
    List<Term> conditions = new ArrayList<>();
    conditions.add(fills ? equal(span, stride) : Terms.TRUE);
    conditions.add(and(less(ZERO, length), lessOrEqual(length, literal(LONGEST))));
    if (written) {
      for (int i = 0; i < anchors.size(); i++) {
        Access store = anchors.get(i);
        conditions.add(
            equal(add(end(store, Terms::min), points(store)), add(end(store, Terms::max), ONE)));
        conditions.add(i == 0 ? Terms.TRUE : follows(anchors.get(i - 1), store));
      }
    } else {
      Term used = anchors.stream().map(this::points).reduce(Terms::add).orElseThrow();
      conditions.add(lessOrEqual(length, multiply(used, literal(SPARSEST))));
    }
    for (Access access : staged) {
      conditions.add(anchors.contains(access) ? happens(access) : within(access, start, last));
      walked(access).forEach(range -> conditions.add(lessOrEqual(range.count(), literal(LONGEST))));
    }
    if (conditions.stream().anyMatch(entry.sample::refutes)) {
      return;
    }
    conditions.forEach(entry::require);

    Pointer array = group.getFirst().pointer();
    var copy = new Pointer(array.name(), array.element());
    entry.allocate(copy, List.of(length, literal(lanes)));
    for (Access access : staged) {
      Term position = subtract(offset(access).term(), start);
      places.put(access.site(), new Term.Load(copy, Relayout.across(position, lane, lanes)));
    }
    int filled = anchors.getLast().statement();
    boolean in =
        !written
            || group.stream().anyMatch(access -> !access.isStore() && access.statement() <= filled);
    windows.add(new Window(array, start, entry.let("stride", stride), length, copy, in, written));
    double elements =
        anchors.size() - 1 + anchors.stream().mapToDouble(this::trips).max().orElseThrow();
    copies += (in ? elements : 0) + (written && !fills ? elements : 0);
  }

  private Term extreme(List<Access> accesses, BinaryOperator<Term> pick) {
    return accesses.stream().map(access -> end(access, pick)).distinct().reduce(pick).orElseThrow();
  }

  private static Term happens(Access access) {
    return Lists.concat(access.guards(), Lists.map(access.ranges(), Range::turns)).stream()
        .reduce(Terms.TRUE, Terms::and);
  }

  private Term within(Access access, Term start, Term last) {
    return Terms.or(
        Terms.not(happens(access)),
        and(
            lessOrEqual(start, end(access, Terms::min)),
            lessOrEqual(end(access, Terms::max), last)));
  }

  private double trips(Access access) {
    return walked(access).stream().mapToDouble(Range::trips).reduce(1, (a, b) -> a * b);
  }

  /** How far apart the rows of neighbouring lanes are, or zero if that is not known. */
  private Term stride(Access access) {
    return access.index().map(affine -> affine.factor(index)).orElse(ZERO);
  }

  private Affine offset(Access access) {
    return access.index().orElseThrow().without(index);
  }

  /** The loops that move the access along its row. */
  private List<Range> walked(Access access) {
    return Lists.filter(
        access.ranges(), range -> !offset(access).factor(range.index()).equals(ZERO));
  }

  private boolean hasStep(Access access, long longest) {
    return offset(access).factors().values().stream()
        .anyMatch(
            factor ->
                factor instanceof Term.Literal(Constant step)
                    && -longest <= step.bits()
                    && step.bits() <= longest);
  }

  private Term points(Access access) {
    return Terms.product(Lists.map(walked(access), Range::count));
  }

  /** The least or the greatest offset that the access has. */
  private Term end(Access access, BinaryOperator<Term> pick) {
    Affine offset = offset(access);
    Term sum = offset.origin();
    for (Range range : walked(access)) {
      Term factor = offset.factor(range.index());
      sum =
          add(
              sum,
              pick.apply(
                  multiply(range.from(), factor), multiply(subtract(range.to(), ONE), factor)));
    }
    return sum;
  }
}
