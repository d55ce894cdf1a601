package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Rewriter;
import dev.jera.core.Target;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Plans one nest on the host: its versions, and the tests that choose among them.
 *
 * <p>A plan reuses the nest's variables, in each version, and may hold smaller nests that are still
 * open. {@link Extraction} renames the former and plans the latter as it copies the plan.
 */
final class Versions {
  /** The work of an inner construct that is worth a launch of its own on a CPU. */
  private static final long LAUNCH_WORK = 1 << 18;

  /** The work before a scan that is cheaper to do twice than to keep in memory. */
  private static final long REPEATABLE_WORK = 48;

  /** The fewest inner points that are worth a thread block. */
  private static final long NARROWEST_BLOCK = 32;

  private static final long WIDEST_BLOCK = 1 << 14;

  /** The inner points that one block runs in about the time of a launch. */
  private static final long BRIEF_STEP = 1 << 10;

  /** The fewest inner points that are worth a kernel. */
  private static final long NARROWEST_KERNEL = 5;

  private final Builder out = new Builder();
  private final Parallel nest;
  private final Target target;
  private final Predicate<Call> isConstant;
  private final Set<Variable> variant;
  private final List<Parallel> inner;

  private Versions(Parallel nest, Target target, Predicate<Call> isConstant) {
    this.nest = nest;
    this.target = target;
    this.isConstant = isConstant;
    this.variant = Nests.bound(nest);
    this.inner = Nests.inner(nest);
  }

  static Body plan(Parallel nest, Target target, Predicate<Call> isConstant) {
    if (nest.origin().hints().contains(Origin.Hint.SEQUENTIAL_OUTER)) {
      var out = new Builder();
      return out.body(() -> out.parallel(nest.at(Level.SEQUENTIAL)));
    }
    if (target.isGrid() && isIrregular(nest, isConstant)) {
      var out = new Builder();
      return out.body(
          () -> {
            Parallel steadier = Nests.collapse(SharedSizes.hoist(out, nest));
            return new Rewriter(out).inline(new Versions(steadier, target, isConstant).plan());
          });
    }
    return new Versions(Nests.collapse(nest), target, isConstant).plan();
  }

  private static boolean isIrregular(Parallel nest, Predicate<Call> isConstant) {
    return new GridLimits(nest, Nests.bound(nest), isConstant).allocatesIrregularly();
  }

  private Body plan() {
    return withoutWorkBeforeScan()
        .orElseGet(() -> out.body(target.isGrid() ? this::forGrid : this::forCores));
  }

  /** A scan runs its statements twice, so expensive ones get a kernel of their own. */
  private Optional<Body> withoutWorkBeforeScan() {
    if (!nest.scans()) {
      return Optional.empty();
    }
    Parallel before = nest.with(Nests.beforeScans(nest), List.of());
    return Work.ofPoint(before).atMost(REPEATABLE_WORK) && Nests.gathered(before).isEmpty()
        ? Optional.empty()
        : Distribution.separateSinks(nest);
  }

  /**
   * The outer points go to the cores, unless there are too few and each holds plenty to share. The
   * more of them there are, the more that must be.
   */
  private List<? extends Atom> forCores() {
    boolean evidentlyWide =
        nest.sizes().stream()
            .anyMatch(
                size ->
                    size instanceof Atom.Literal(Constant n) && n.bits() >= target.saturation());
    List<Parallel> large =
        Lists.filter(inner, parallel -> !Work.of(parallel, variant).atMost(LAUNCH_WORK));
    if (evidentlyWide || large.isEmpty()) {
      return out.parallel(nest.at(Level.THREADS));
    }
    Atom largest = largest(Lists.map(large, parallel -> Work.of(parallel, variant).evaluate(out)));
    Atom goInside =
        out.apply(
            Operator.AND,
            below(points(nest), target.saturation()),
            out.apply(
                Operator.LESS_OR_EQUAL,
                out.apply(Operator.MULTIPLY, points(nest), Atom.of(LAUNCH_WORK / 2)),
                largest));
    return choose(goInside, at(Level.SEQUENTIAL), at(Level.THREADS));
  }

  private List<? extends Atom> forGrid() {
    var limits = new GridLimits(nest, variant, isConstant);
    if (limits.recurses() || limits.allocatesIrregularly()) {
      Optional<Body> flat = Distribution.distribute(nest);
      Optional<Body> parallel = limits.recurses() ? flat : flat.or(() -> Irregular.plan(nest));
      return new Rewriter(out).inline(parallel.orElseGet(() -> at(Level.SEQUENTIAL)));
    }
    Optional<Body> columns = Columns.plan(nest);
    if (columns.isPresent()) {
      return new Rewriter(out).inline(columns.orElseThrow());
    }
    Parallel spelled = Copies.spellOut(nest);
    Optional<Body> flat = Distribution.distribute(spelled);
    Optional<Body> blocks = limits.suitsBlock() ? Optional.of(at(Level.BLOCKS)) : Optional.empty();
    if (flat.isEmpty() && blocks.isEmpty()) {
      return out.parallel(nest.at(Level.THREADS));
    }
    Atom width = width(Nests.inner(spelled));
    Atom outerSuffices = atLeast(points(nest), target.saturation());
    if ((inner.isEmpty() && !limits.isMostlySerial())
        || new GridLimits(spelled, variant, isConstant).needsInnerThreads()) {
      outerSuffices = out.apply(Operator.AND, outerSuffices, below(width, NARROWEST_BLOCK));
    }
    if (inner.stream().allMatch(step -> Nests.inner(step).isEmpty())) {
      outerSuffices = out.apply(Operator.OR, outerSuffices, below(width, NARROWEST_KERNEL));
    }
    Body otherwise = flat.orElseGet(() -> at(Level.THREADS));
    Body inside =
        blocks.isEmpty()
            ? otherwise
            : out.body(() -> choose(fitsBlock(limits, width), blocks.orElseThrow(), otherwise));
    return choose(outerSuffices, at(Level.THREADS), inside);
  }

  /** The most points that any of some inner constructs has. */
  private Atom width(List<Parallel> steps) {
    List<Parallel> regular =
        Lists.filter(
            Lists.map(steps, Nests::collapse), step -> Collections.disjoint(step.sizes(), variant));
    return largest(Lists.map(regular, this::points));
  }

  /**
   * A block pays if its arrays fit in shared memory. Where it saves a launch for each turn of a
   * loop it also pays with them in device memory, unless it would leave most of the device idle.
   */
  private Atom fitsBlock(GridLimits limits, Atom width) {
    Atom bytes = Atom.of(0);
    for (Type type : limits.blockArrays()) {
      bytes = out.apply(Operator.ADD, bytes, product(type.shape(), type.primitive().bytes()));
    }
    Atom fits = below(bytes, target.sharedBytes());
    if (!limits.repeated().isEmpty()) {
      fits = out.apply(Operator.OR, fits, below(width(limits.repeated()), BRIEF_STEP));
      fits = out.apply(Operator.OR, fits, atLeast(points(nest), target.saturation() / BRIEF_STEP));
    }
    Atom wide =
        out.apply(Operator.AND, atLeast(width, NARROWEST_BLOCK / 2), below(width, WIDEST_BLOCK));
    return out.apply(Operator.AND, wide, fits);
  }

  private Body at(Level level) {
    return out.body(() -> out.parallel(nest.at(level)));
  }

  private List<Variable> choose(Atom condition, Body then, Body otherwise) {
    return out.let("version", nest.types(), new If(condition, then, otherwise));
  }

  private Atom points(Parallel parallel) {
    return product(parallel.sizes(), 1);
  }

  private Atom product(List<Atom> sizes, long factor) {
    Atom product = Atom.of(factor);
    for (Atom size : sizes) {
      product = Work.times(out, size, product);
    }
    return product;
  }

  private Atom largest(List<Atom> numbers) {
    return numbers.stream().reduce((a, b) -> out.apply(Operator.MAX, a, b)).orElse(Atom.of(0));
  }

  private Atom below(Atom number, long limit) {
    return out.apply(Operator.LESS, number, Atom.of(limit));
  }

  private Atom atLeast(Atom number, long limit) {
    return out.apply(Operator.LESS_OR_EQUAL, Atom.of(limit), number);
  }
}
