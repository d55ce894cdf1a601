package dev.jera.gpu.kernel;

import static dev.jera.scalar.Primitive.I32;
import static dev.jera.scalar.Primitive.I64;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.imp.Code;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Partial evaluation of a kernel's body. Each local of the body stands for a term that never
 * changes, except that a branch or loop passes its results on in <em>cells</em>: locals that are
 * assigned at its ends.
 */
final class Evaluator {
  private static final int MOST_COPIES = 64;
  private static final int FEW_COPIES = 32;

  /** The steps that a loop may unroll into where that may turn a private array into registers. */
  private static final int PRIVATE_BUDGET = 6000;

  private static final int HOT_BUDGET = 2400;
  private static final int COLD_BUDGET = 160;

  /** A loop of no more statements runs several iterations at a time, so that its loads overlap. */
  private static final int SHORT_BODY = 80;

  private static final int INTERLEAVING = 4;

  private final Knowledge known = new Knowledge();
  private final Algebra algebra = new Algebra(known, this::emit);
  private final Map<Term, Term> values = new HashMap<>();
  private final Map<Code, List<Local>> assigned = new IdentityHashMap<>();
  private final Map<Pointer, Term> sharedOffsets;
  private final Aliases aliases;
  private final boolean hot;
  private List<Step> steps = new ArrayList<>();

  /** How many steps there are so far, apart from accesses that may become registers. */
  private int size;

  /**
   * Starts on an empty kernel.
   *
   * @param hot whether speed matters more than compile time
   */
  Evaluator(Map<Pointer, Term> sharedOffsets, Aliases aliases, boolean hot) {
    this.sharedOffsets = sharedOffsets;
    this.aliases = aliases;
    this.hot = hot;
  }

  /** Declares a parameter or a query. */
  void given(Term input, Range range) {
    var copy = new Local("given", input.type() == I64 && range.fits(I32) ? I32 : input.type());
    Term value = input;
    if (input instanceof Term.Query) {
      value = new Local("position", I32);
      emit(new Step.Assign((Local) value, input));
    }
    boolean same = copy.type() == value.type();
    emit(
        new Step.Assign(
            copy, same ? value : new Term.Apply(Operator.CONVERT, copy.type(), List.of(value))));
    known.bound(copy, range);
    values.put(input, algebra.convert(input.type(), copy));
  }

  List<Step> run(List<Code> body) {
    body.forEach(this::code);
    return steps;
  }

  private void emit(Step step) {
    Address address = Steps.address(step);
    size += address != null && address.pointer().space() == Pointer.Space.PRIVATE ? 0 : 1;
    steps.add(step);
  }

  private Term term(Term term) {
    return switch (term) {
      case Term.Literal _ -> term;
      case Local _, Term.Query _ ->
          known.settle(Objects.requireNonNull(values.get(term), () -> term + " has no value"));
      case Term.Apply apply ->
          algebra.apply(apply.operator(), apply.type(), Lists.map(apply.operands(), this::term));
      case Term.Load load -> {
        Address address = address(load.pointer(), load.index());
        yield aliases.isFixed(load.pointer())
            ? known.reuse(address, () -> load(address))
            : load(address);
      }
    };
  }

  private Local load(Address address) {
    var element = new Local("element", address.pointer().element());
    emit(new Step.Load(List.of(element), address));
    return element;
  }

  private Address address(Pointer pointer, Term index) {
    return algebra.address(pointer, term(index));
  }

  private Term operand(Term term) {
    return algebra.operand(term(term));
  }

  private void code(Code code) {
    switch (code) {
      case Code.Assign assign -> values.put(assign.target(), term(assign.value()));
      case Code.Alias alias -> emit(new Step.Point(alias.target(), alias.source()));
      case Code.Store store ->
          emit(
              new Step.Store(
                  address(store.pointer(), store.index()), List.of(operand(store.value()))));
      case Code.If branch -> branch(branch);
      case Code.For loop -> count(loop);
      case Code.While loop ->
          repeat(loop, () -> term(loop.condition()), () -> loop.body().forEach(this::code));
      case Code.Combine(Fold fold, List<Term> operands) -> {
        Lists.pairwise(
            fold.operands(),
            Lists.map(operands, this::term),
            (Local to, Term value) -> values.put(to, value));
        fold.step().forEach(this::code);
      }
      case Code.Serial serial -> serial.body().forEach(this::code);
      case Code.Check check -> check(check);
      case Code.Allocate allocate -> allocate(allocate);
      case Code.Atomic atomic -> {
        List<Local> old = Lists.map(atomic.old(), word -> new Local("old", word.type()));
        Address address = address(atomic.pointer(), atomic.index());
        emit(
            new Step.Atomic(
                atomic.access(),
                aliases.orders(atomic),
                old,
                address,
                Lists.map(atomic.operands(), this::operand)));
        Lists.<Local, Term>pairwise(atomic.old(), old, values::put);
      }
      case Code.Shuffle shuffle -> {
        var taken = new Local("taken", shuffle.target().type());
        emit(new Step.Shuffle(taken, operand(shuffle.value()), operand(shuffle.lane())));
        values.put(shuffle.target(), taken);
      }
      case Code.Synchronise kind -> emit(new Step.Wait(kind));
      case Code.Table _,
          Code.Mark _,
          Code.Release _,
          Code.Call _,
          Code.Launch _,
          Code.GridLaunch _ ->
          throw new IllegalArgumentException("a GPU thread cannot run " + code);
    }
  }

  private void check(Code.Check check) {
    Term condition = known.settle(term(check.condition()));
    if (!condition.equals(Terms.TRUE)) {
      List<Step> failure =
          within(
              () -> emit(new Step.Fail(check.fault(), Lists.map(check.values(), this::operand))));
      emit(new Step.If(condition, List.of(), failure));
      known.assume(condition, true);
    }
  }

  private void allocate(Code.Allocate allocate) {
    Pointer target = allocate.target();
    switch (target.space()) {
      case SHARED -> {
        Term offset = term(Objects.requireNonNull(sharedOffsets.get(target)));
        emit(new Step.Carve(target, algebra.as(I32, offset)));
      }
      case PRIVATE ->
          emit(new Step.Reserve(target, known.range(term(Terms.product(allocate.shape()))).high()));
      case GLOBAL -> throw new IllegalArgumentException("a GPU thread cannot allocate " + target);
    }
  }

  /** The steps that the action writes. What it learns is forgotten. */
  private List<Step> within(Runnable action) {
    List<Step> outer = steps;
    List<Step> inner = new ArrayList<>();
    int mark = known.mark();
    steps = inner;
    action.run();
    steps = outer;
    known.forget(mark);
    return inner;
  }

  private List<Local> assigned(Code code) {
    return assigned.computeIfAbsent(
        code,
        _ ->
            Lists.map(
                Lists.filter(Usage.of(List.of(code)).written(), Local.class::isInstance),
                Local.class::cast));
  }

  /** Takes the values of those of the locals that have one. */
  private Map<Local, Term> save(List<Local> locals) {
    var saved = new LinkedHashMap<Local, Term>();
    for (Local local : locals) {
      Term value = values.get(local);
      if (value != null) {
        saved.put(local, value);
      }
    }
    return saved;
  }

  private void restore(List<Local> locals, Map<Local, Term> saved) {
    locals.forEach(values::remove);
    values.putAll(saved);
  }

  /** How one side of a branch leaves a local. */
  private record Outcome(Term value, Term operand, Range range) {}

  private void branch(Code.If branch) {
    Term condition = known.settle(term(branch.condition()));
    if (condition instanceof Term.Literal) {
      (condition.equals(Terms.TRUE) ? branch.then() : branch.otherwise()).forEach(this::code);
      return;
    }
    List<Local> locals = assigned(branch);
    Map<Local, Term> before = save(locals);
    Usage other = Usage.of(branch.otherwise());
    List<Local> joined =
        Lists.filter(locals, local -> before.containsKey(local) || other.written().contains(local));
    var left = new LinkedHashMap<Local, Outcome>();
    var right = new LinkedHashMap<Local, Outcome>();
    List<Step> then = side(condition, true, branch.then(), joined, left);
    restore(locals, before);
    List<Step> otherwise =
        side(condition, false, branch.otherwise(), List.copyOf(left.keySet()), right);
    locals.forEach(values::remove);
    right.forEach(
        (local, second) -> {
          Outcome first = Objects.requireNonNull(left.get(local));
          if (first.value().equals(second.value())) {
            values.put(local, first.value());
          } else {
            var cell = new Local(local.name(), local.type());
            then.add(new Step.Assign(cell, first.operand()));
            otherwise.add(new Step.Assign(cell, second.operand()));
            known.bound(cell, first.range().union(second.range()));
            values.put(local, cell);
          }
        });
    emit(new Step.If(condition, then, otherwise));
  }

  private List<Step> side(
      Term condition,
      boolean holds,
      List<Code> body,
      List<Local> joined,
      Map<Local, Outcome> outcomes) {
    return within(
        () -> {
          known.assume(condition, holds);
          body.forEach(this::code);
          save(joined)
              .forEach(
                  (local, value) ->
                      outcomes.put(
                          local, new Outcome(value, algebra.operand(value), known.range(value))));
        });
  }

  private void count(Code.For loop) {
    Term from = term(loop.from());
    Term to = term(loop.to());
    Range trips = known.range(algebra.apply(Operator.SUBTRACT, to, from));
    boolean bounded = !trips.equals(Range.ANY);
    if (bounded && trips.high() <= 0) {
      return;
    }
    if (trips.isExact() && trips.low() <= MOST_COPIES && unroll(loop, from, trips.low())) {
      return;
    }
    if (hot && bounded && trips.high() >= 2 * INTERLEAVING && isShort(loop.body())) {
      Term width = Terms.literal(INTERLEAVING);
      Term count =
          algebra.apply(Operator.MAX, algebra.apply(Operator.SUBTRACT, to, from), Terms.ZERO);
      Term groups = algebra.apply(Operator.QUOTIENT, count, width);
      UnaryOperator<Term> start =
          group ->
              algebra.apply(Operator.ADD, from, algebra.apply(Operator.MULTIPLY, group, width));
      count(loop, Terms.ZERO, groups, group -> iterate(loop, start.apply(group), 0, INTERLEAVING));
      count(loop, start.apply(groups), to, index -> iterate(loop, index, 0, 1));
    } else {
      count(loop, from, to, index -> iterate(loop, index, 0, 1));
    }
  }

  private static boolean isShort(List<Code> body) {
    int[] statements = {0};
    return !Usage.contains(
        body,
        code ->
            ++statements[0] > SHORT_BODY
                || code instanceof Code.For
                || code instanceof Code.While
                || code instanceof Code.Synchronise);
  }

  private void iterate(Code.For loop, Term base, long from, long to) {
    for (long i = from; i < to; i++) {
      values.put(loop.index(), algebra.apply(Operator.ADD, base, Terms.literal(i)));
      loop.body().forEach(this::code);
    }
  }

  /** Writes out every iteration, unless the first shows that to be too much. */
  private boolean unroll(Code.For loop, Term from, long trips) {
    Map<Local, Term> before = save(assigned(loop));
    int mark = known.mark();
    int start = steps.size();
    int sizeBefore = size;
    iterate(loop, from, 0, 1);
    List<Step> first = steps.subList(start, steps.size());
    int budget =
        Steps.contains(first, Evaluator::isPrivateAccess)
                && !Steps.contains(first, Step.Wait.class::isInstance)
            ? PRIVATE_BUDGET
            : Steps.contains(
                    first, step -> step instanceof Step.Repeat || step instanceof Step.Wait)
                ? 0
                : hot ? HOT_BUDGET : COLD_BUDGET;
    boolean few = trips <= FEW_COPIES || budget == PRIVATE_BUDGET;
    if (trips == 1 || (few && (size - sizeBefore) * trips <= budget)) {
      iterate(loop, from, 1, trips);
      return true;
    }
    first.clear();
    size = sizeBefore;
    known.forget(mark);
    restore(assigned(loop), before);
    return false;
  }

  private static boolean isPrivateAccess(Step step) {
    Address address = Steps.address(step);
    return address != null && address.pointer().space() == Pointer.Space.PRIVATE;
  }

  private void count(Code.For loop, Term from, Term to, Consumer<Term> body) {
    Range first = known.range(from);
    Range last = known.range(to);
    Primitive type = first.union(last).fits(I32) ? I32 : I64;
    var counter = new Local("i", type);
    Term limit = algebra.as(type, to);
    emit(new Step.Assign(counter, algebra.as(type, from)));
    boolean[] started = {false};
    repeat(
        loop,
        () -> {
          if (!started[0]) {
            return algebra.apply(Operator.LESS, from, to);
          }
          var more = new Local("more", Primitive.BOOL);
          emit(
              new Step.Assign(counter, Terms.apply(Operator.ADD, counter, Terms.literal(type, 1))));
          emit(new Step.Assign(more, Terms.less(counter, limit)));
          return more;
        },
        () -> {
          started[0] = true;
          var index = new Local("index", type);
          emit(new Step.Assign(index, counter));
          known.bound(index, new Range(first.low(), Math.max(first.low(), last.high() - 1)));
          Term wide = algebra.convert(I64, index);
          known.assume(algebra.apply(Operator.LESS, wide, to), true);
          body.accept(wide);
        });
  }

  /** Writes a loop that tests before the first iteration and after each. */
  private void repeat(Code loop, Supplier<Term> test, Runnable body) {
    Term enters = known.settle(test.get());
    if (enters.equals(Terms.FALSE)) {
      return;
    }
    Map<Local, Term> cells = save(assigned(loop));
    cells.replaceAll((local, value) -> copy(local.name(), algebra.operand(value)));
    values.putAll(cells);
    var again = new Local("again", Primitive.BOOL);
    List<Step> inside =
        within(
            () -> {
              body.run();
              emit(new Step.Assign(again, test.get()));
              List<Term> next = Lists.map(cells.keySet(), local -> copy("next", operand(local)));
              Lists.pairwise(
                  List.copyOf(cells.values()),
                  next,
                  (Term cell, Term value) -> emit(new Step.Assign((Local) cell, value)));
            });
    restore(assigned(loop), cells);
    Step repeat = new Step.Repeat(inside, again);
    emit(enters.equals(Terms.TRUE) ? repeat : new Step.If(enters, List.of(repeat), List.of()));
  }

  private Local copy(String name, Term operand) {
    var copy = new Local(name, operand.type());
    emit(new Step.Assign(copy, operand));
    return copy;
  }
}
