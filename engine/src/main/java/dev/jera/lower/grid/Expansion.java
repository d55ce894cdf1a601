package dev.jera.lower.grid;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.quotient;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Pointer.Space;
import dev.jera.imp.PointerGroups;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Finds memory for the arrays that a kernel makes.
 *
 * <p>They stay on the chip, in shared and private memory, where they all fit. Otherwise the host
 * allocates each once for all blocks or all threads, with the thread index innermost so that
 * neighbours' accesses coalesce. The same goes for any that a branch or loop may exchange with an
 * array in another space: a pointer then travels with a start and a stride.
 */
final class Expansion {
  /** The room in a private array whose size is not known until launch. */
  private static final long PRIVATE_ELEMENTS = 64;

  /** A device sets a thread's private memory aside for every thread that it can hold. */
  private static final long PRIVATE_BYTES = 8 << 10;

  private static final long SHARED_ALIGNMENT = 16;

  /** Fewer blocks run at once, down to one, rather than take more device memory than this. */
  private static final long SCRATCH_BYTES = 1 << 30;

  /** The physical threads, as a multiple of those that keep the device busy. */
  private static final long OVERSUBSCRIPTION = 4;

  private final Grid grid;
  private final CodeBuilder code;
  private final List<Code> body;
  private final Term threads;
  private final PointerGroups groups;

  /** The elements of each array, as the host has them. */
  private final Map<Pointer, Term> counts = new LinkedHashMap<>();

  private final Set<Slot> written;

  Expansion(Grid grid, List<Code> body, Term threads) {
    this.grid = grid;
    this.code = grid.code;
    this.body = body;
    this.threads = threads;
    this.groups = new PointerGroups(body);
    this.written = Usage.of(body).written();
    new CodeWalker() {
      @Override
      public void code(Code statement) {
        if (statement instanceof Code.Allocate(Pointer target, List<Term> shape)) {
          counts.computeIfAbsent(target, _ -> count(shape));
        }
        super.code(statement);
      }
    }.block(body);
  }

  /** A size that a check or branch guards may be absurd, so the product saturates. */
  private Term count(List<Term> shape) {
    if (!Collections.disjoint(Usage.in(walker -> walker.terms(shape)).read(), written)) {
      throw new IllegalStateException("an array's size varies within a kernel: " + shape);
    }

    Term count = ONE;
    for (Term size : shape) {
      Term ceiling = literal(Integer.MAX_VALUE);
      count = code.let("elements", min(multiply(count, min(max(size, ZERO), ceiling)), ceiling));
    }
    return count;
  }

  /** Writes the choice of memory. The launch is given the physical blocks and the body for it. */
  void launch(Term blocks, BiConsumer<Term, List<Code>> launch) {
    List<Pointer> candidates = Lists.filter(counts.keySet(), this::mayStay);
    List<Pointer> fixed =
        affordable(
            Lists.filter(candidates, array -> origins(array).stream().allMatch(this::isFixed)));
    List<Pointer> staying =
        Lists.concat(fixed, affordable(Lists.filter(candidates, array -> !fixed.contains(array))));
    Term fits = TRUE;
    Term sharedBytes = ZERO;
    for (Pointer array : staying) {
      if (array.space() == Space.SHARED) {
        sharedBytes = add(sharedBytes, add(bytes(array), literal(SHARED_ALIGNMENT)));
      } else if (!isFixed(array)) {
        fits = and(fits, lessOrEqual(count(array), literal(PRIVATE_ELEMENTS)));
      }
    }
    code.branch(
        and(fits, lessOrEqual(sharedBytes, literal(grid.target.sharedBytes()))),
        () -> launch(blocks, staying, launch),
        () -> launch(blocks, fixed, launch));
  }

  /**
   * Those of some arrays that there is room for, smallest first, with their groups or not at all.
   */
  private List<Pointer> affordable(List<Pointer> arrays) {
    var chosen = new LinkedHashSet<Pointer>();
    var room = new EnumMap<Space, Long>(Space.class);
    for (Pointer array :
        arrays.stream().sorted(Comparator.comparingLong(this::leastBytes)).toList()) {
      Space space = array.space() == Space.SHARED ? Space.SHARED : Space.PRIVATE;
      long left =
          room.getOrDefault(
                  space, space == Space.SHARED ? grid.target.sharedBytes() : PRIVATE_BYTES)
              - origins(array).stream().mapToLong(this::leastBytes).sum();
      if (left >= 0 && chosen.addAll(origins(array))) {
        room.put(space, left);
      }
    }
    return List.copyOf(chosen);
  }

  private long leastBytes(Pointer array) {
    long elements =
        count(array) instanceof Term.Literal(Constant count)
            ? count.bits()
            : array.space() == Space.SHARED ? 0 : PRIVATE_ELEMENTS;
    return elements * array.element().bytes() + SHARED_ALIGNMENT;
  }

  private void launch(Term blocks, List<Pointer> staying, BiConsumer<Term, List<Code>> launch) {
    List<Pointer> expanded = Lists.filter(counts.keySet(), array -> !staying.contains(array));
    Term most = blocks;
    if (!expanded.isEmpty()) {
      Term blockBytes = ONE;
      for (Pointer array : expanded) {
        blockBytes =
            add(blockBytes, multiply(bytes(array), array.space() == Space.SHARED ? ONE : threads));
      }
      Term busy = quotient(literal(OVERSUBSCRIPTION * grid.target.saturation()), threads);
      most = min(blocks, max(ONE, min(busy, quotient(literal(SCRATCH_BYTES), blockBytes))));
    }
    Term physical = code.local("physical", most);
    launch.accept(
        physical, counts.isEmpty() ? body : new Placement(expanded, physical).block(body));
  }

  private Term count(Pointer array) {
    return Objects.requireNonNull(counts.get(array));
  }

  private Term bytes(Pointer array) {
    return multiply(count(array), literal(array.element().bytes()));
  }

  private boolean isFixed(Pointer array) {
    return count(array) instanceof Term.Literal;
  }

  /** Whether all that the pointer may be exchanged with is the kernel's own, and in one space. */
  private boolean mayStay(Pointer array) {
    return written.containsAll(groups.of(array))
        && origins(array).stream().allMatch(origin -> origin.space() == array.space());
  }

  private List<Pointer> origins(Pointer pointer) {
    return Lists.filter(groups.of(pointer), counts::containsKey);
  }

  /** Where the elements of what a pointer named are now. */
  private record Place(Pointer pointer, Term start, Term stride) {
    Term index(Term old) {
      return add(start, multiply(old, stride));
    }
  }

  private final class Placement extends CodeRewriter {
    private final Map<Pointer, Place> places = new HashMap<>();

    Placement(List<Pointer> expanded, Term blocks) {
      for (Pointer array : expanded) {
        boolean perBlock = array.space() == Space.SHARED;
        Term owners = perBlock ? blocks : code.local("threads", multiply(blocks, threads));
        Pointer whole = code.allocate(array.name(), array.element(), List.of(count(array), owners));
        places.put(
            array,
            perBlock
                ? new Place(whole, multiply(Term.Query.BLOCK, count(array)), ONE)
                : new Place(
                    whole, add(multiply(Term.Query.BLOCK, threads), Term.Query.THREAD), owners));
      }
      for (Pointer array : counts.keySet()) {
        Space space = array.space() == Space.SHARED ? Space.SHARED : Space.PRIVATE;
        for (Pointer member : Lists.filter(groups.of(array), written::contains)) {
          places.computeIfAbsent(
              member,
              _ ->
                  expanded.contains(array)
                      ? new Place(
                          new Pointer(member.name(), member.element()),
                          new Local("start", Primitive.I64),
                          new Local("stride", Primitive.I64))
                      : new Place(new Pointer(member.name(), member.element(), space), ZERO, ONE));
        }
      }
    }

    private Place place(Pointer pointer) {
      return places.getOrDefault(pointer, new Place(pointer, ZERO, ONE));
    }

    @Override
    public Term term(Term term) {
      return term instanceof Term.Load(Pointer pointer, Term index)
          ? new Term.Load(place(pointer).pointer(), place(pointer).index(term(index)))
          : super.term(term);
    }

    @Override
    public void code(Code statement) {
      switch (statement) {
        case Code.Allocate(Pointer array, _) -> allocate(place(array).pointer(), count(array));
        case Code.Alias(Pointer target, Pointer source) -> {
          out.emit(new Code.Alias(place(target).pointer(), place(source).pointer()));
          if (place(target) instanceof Place(_, Local start, Local stride)) {
            out.assign(start, place(source).start());
            out.assign(stride, place(source).stride());
          }
        }
        case Code.Store(Pointer pointer, Term index, Term value) ->
            out.store(place(pointer).pointer(), place(pointer).index(term(index)), term(value));
        case Code.Atomic old -> {
          Place place = place(old.pointer());
          out.emit(
              new Code.Atomic(
                  old.access(),
                  old.old(),
                  place.pointer(),
                  place.index(term(old.index())),
                  terms(old.operands())));
        }
        default -> super.code(statement);
      }
    }

    private void allocate(Pointer pointer, Term count) {
      if (pointer.space() != Space.GLOBAL) {
        boolean exact = pointer.space() == Space.SHARED || count instanceof Term.Literal;
        out.emit(new Code.Allocate(pointer, List.of(exact ? count : literal(PRIVATE_ELEMENTS))));
      }
    }
  }
}
