package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.jit.execute.Bounds;
import dev.jera.loops.Branches;
import dev.jera.loops.Nests;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.invoke.VarHandle;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Emits terms and statements, one element at a time, into a method that takes a strand first. */
public final class ScalarEmitter {
  /** How many turns a loop takes between polls. */
  private static final int INNERMOST_STRIP = 1 << 16;

  private static final int OUTER_STRIP = 1 << 6;

  /** So few that even a nest of such loops ends soon. */
  private static final long TURNS_WITHOUT_POLL = 32;

  /** After less than one part in this many of a strip, polling is left to the loop around. */
  private static final int SHARE_WORTH_A_POLL = 1 << 7;

  private final Split split;
  private final MethodBuilder<?> method;
  private final Homes homes;
  private final StrandEmitter services;
  private final Set<Local> assigned = new HashSet<>();
  private final Set<Term> skipSignals = new HashSet<>();

  ScalarEmitter(Split split, MethodBuilder<?> method, Homes homes) {
    this.split = split;
    this.method = method;
    this.homes = homes;
    this.services = new StrandEmitter(this, split);
  }

  public MethodBuilder<?> method() {
    return method;
  }

  /** The {@link dev.jera.jit.execute.Strand} that runs the code. */
  public Expression strand() {
    return method.parameter(0);
  }

  public Expression read(Slot slot) {
    return homes.read(slot);
  }

  public void write(Slot slot, Expression value) {
    homes.write(slot, value);
  }

  /** Where an element is, as an offset into {@link dev.jera.jit.execute.Memory#ALL}. */
  public Expression address(Pointer pointer, Term index) {
    return Scalars.within(read(pointer), unchecked(pointer, index), pointer.element().bytes());
  }

  private Expression unchecked(Pointer pointer, Term index) {
    // Outer indices come first in a sum, so HotSpot can add them to the pointer before the loop.
    if (index instanceof Term.Apply sum && sum.operator() == Operator.ADD) {
      return unchecked(pointer, sum.operands().getFirst())
          .plus(Scalars.offset(pointer.element(), term(sum.operands().getLast())));
    }
    return read(pointer).plus(Scalars.offset(pointer.element(), term(index)));
  }

  /** Lets the call be interrupted here. Every loop that can run for long needs it. */
  public void poll() {
    method.run(strand().invoke("poll"));
  }

  public Expression term(Term term) {
    return switch (term) {
      case Local local -> read(local);
      case Term.Literal literal -> Scalars.literal(literal.value());
      case Term.Apply(Operator operator, Primitive _, List<Term> operands)
          when operator == Operator.SELECT && Branches.areAtHand(Lists.drop(operands, 1)) ->
          term(operands.getFirst()).select(term(operands.get(1)), term(operands.getLast()));
      case Term.Apply(Operator operator, Primitive result, List<Term> operands) ->
          Operations.apply(
              operator,
              operands.get(operator.typedOperand()).type(),
              result,
              Lists.map(operands, this::term));
      case Term.Load load -> load(load.pointer(), load.index());
      case Term.Query query ->
          switch (query) {
            case WORKER -> strand().field("worker");
            case WORKERS -> Expression.of((long) split.linkage().workers());
            case THREAD, BLOCK -> throw new IllegalArgumentException(query + " outside a grid");
          };
    };
  }

  /** A {@code bool} term that is about to be branched on, so may skip what does not matter. */
  public Expression condition(Term term) {
    if (term instanceof Term.Apply(Operator operator, Primitive _, List<Term> operands)) {
      if (operator == Operator.NOT) {
        return condition(operands.getFirst()).not();
      } else if (operator == Operator.AND) {
        return condition(operands.getFirst()).andThen(condition(operands.getLast()));
      } else if (operator == Operator.OR) {
        return condition(operands.getFirst()).orElse(condition(operands.getLast()));
      }
    }
    return term(term);
  }

  public void block(List<Code> block) {
    split.sequence(this, steps(block));
  }

  public void code(Code code) {
    switch (code) {
      case Code.Assign assign -> {
        // A local with several assignments has been branched on, so its test is predictable.
        if (!assigned.add(assign.target())) {
          skipSignals.remove(assign.target());
        } else if (Branches.maySignalSkip(assign.value())) {
          skipSignals.add(assign.target());
        }
        write(assign.target(), term(assign.value()));
      }
      case Code.Alias alias -> write(alias.target(), read(alias.source()));
      case Code.Store store -> store(store.pointer(), store.index(), term(store.value()));
      case Code.If branch -> branch(branch);
      case Code.For loop -> split.loop(this, loop, part -> part.count(loop));
      case Code.While loop -> split.loop(this, loop, part -> part.repeat(loop));
      case Code.Combine combine ->
          block(
              Lists.concat(
                  Lists.<Local, Term, Code>zip(
                      combine.fold().operands(), combine.values(), Code.Assign::new),
                  combine.fold().step()));
      case Code.Serial serial -> block(serial.body());
      case Code.Check check -> services.check(check);
      case Code.Allocate allocate -> services.allocate(allocate);
      case Code.Table table -> write(table.target(), Expression.of(split.linkage().table(table)));
      case Code.Mark mark -> write(mark.target(), services.blocks().invoke("mark"));
      case Code.Release release -> services.release(release);
      case Code.Call call -> services.call(call);
      case Code.Launch launch ->
          services.launch(
              launch,
              launch.kernel(),
              Lists.concat(Lists.map(launch.ranges(), Code.Range::size), List.of(launch.work())));
      case Code.GridLaunch launch ->
          services.launch(launch, launch.kernel(), List.of(launch.blocks(), launch.threads()));
      case Code.Atomic atomic -> new AtomicEmitter(this, atomic).emit();
      case Code.Synchronise.PAUSE -> method.run(strand().invoke("pause"));
      case Code.Synchronise.FENCE -> method.run(Expression.call(VarHandle.class, "fullFence"));
      case Code.Synchronise.BARRIER -> throw new IllegalArgumentException("barrier outside a grid");
      case Code.Shuffle _ -> throw new IllegalArgumentException("shuffle outside a grid");
    }
  }

  Homes homes() {
    return homes;
  }

  Split split() {
    return split;
  }

  StrandEmitter services() {
    return services;
  }

  List<Step> steps(List<Code> block) {
    return Lists.map(
        block, code -> new Step(split.weights().of(code), emitter -> emitter.code(code)));
  }

  private Expression load(Pointer pointer, Term index) {
    Primitive type = pointer.element();
    if (split.linkage().isAddressable()) {
      return Scalars.load(type, address(pointer, index));
    }
    Expression offset = Scalars.offset(type, term(index));
    return Scalars.fromBits(
        type,
        strand()
            .field("session")
            .invoke("load", read(pointer), offset, Expression.of(type.bytes())));
  }

  private void store(Pointer pointer, Term index, Expression value) {
    Primitive type = pointer.element();
    if (split.linkage().isAddressable()) {
      method.run(Scalars.store(type, address(pointer, index), value));
    } else {
      Expression offset = Scalars.offset(type, term(index));
      Expression bits = Scalars.toWord(type, value);
      method.run(
          strand()
              .field("session")
              .invoke("store", read(pointer), offset, Expression.of(type.bytes()), bits));
    }
  }

  private void branch(Code.If branch) {
    Expression condition = condition(branch.condition());
    if (split.isKernel()
        && split.linkage().isAddressable()
        && !Bounds.ARE_CHECKED
        && Branches.onlyStores(branch)
        && !Branches.isSafeguard(branch.condition(), skipSignals)) {
      storeIf(method.let(term(branch.condition())), branch.then());
    } else if (branch.otherwise().isEmpty()) {
      method.when(condition, () -> block(branch.then()));
    } else {
      method.branch(condition, () -> block(branch.then()), () -> block(branch.otherwise()));
    }
  }

  /** Stores always, but to nowhere if the condition fails, so that there is nothing to predict. */
  private void storeIf(Expression condition, List<Code> stores) {
    for (Code code : stores) {
      var store = (Code.Store) code;
      Expression address =
          Operations.select(
              condition, address(store.pointer(), store.index()), strand().field("nowhere"));
      method.run(Scalars.store(store.pointer().element(), address, term(store.value())));
    }
  }

  /**
   * Loops run in strips on an {@code int} counter, which HotSpot compiles best, and poll between.
   */
  private void repeat(Code.While loop) {
    int length = stripLength(loop.body());
    method.when(
        condition(loop.condition()),
        () ->
            method.loop(
                whole -> {
                  Variable turn = method.let(Expression.of(0));
                  method.repeat(
                      () -> {
                        block(loop.body());
                        whole.breakIf(condition(loop.condition()).not());
                        method.set(turn, turn.plus(Expression.of(1)));
                      },
                      turn.lessThan(Expression.of(length)));
                  poll();
                }));
    if (length == OUTER_STRIP) {
      poll();
    }
  }

  private void count(Code.For loop) {
    if (Nests.turns(loop) <= TURNS_WITHOUT_POLL) {
      strip(loop, term(loop.from()), Expression.of((int) Nests.turns(loop)));
      return;
    }
    Variable next = method.let(term(loop.from()));
    Variable end = method.let(term(loop.to()));
    int length = stripLength(loop.body());
    method.repeatWhile(
        next.lessThan(end),
        () -> {
          // The number of turns that are left is unsigned.
          List<Expression> limits = List.of(end.minus(next), Expression.of((long) length));
          Variable turns =
              method.let(
                  Operations.apply(Operator.MIN, Primitive.U64, Primitive.U64, limits)
                      .cast(int.class));
          strip(loop, next, turns);
          method.set(next, next.plus(turns.cast(long.class)));
          method.when(Expression.of(length / SHARE_WORTH_A_POLL).lessThan(turns), this::poll);
        });
  }

  private static int stripLength(List<Code> body) {
    if (Nests.launches(body) || Usage.contains(body, Code.Call.class::isInstance)) {
      return 1;
    }
    return Usage.contains(body, code -> code instanceof Code.For || code instanceof Code.While)
        ? OUTER_STRIP
        : INNERMOST_STRIP;
  }

  private void strip(Code.For loop, Expression first, Expression turns) {
    Variable turn = method.let(Expression.of(0));
    method.repeatWhile(
        turn.lessThan(turns),
        () -> {
          write(loop.index(), first.plus(turn.cast(long.class)));
          block(loop.body());
          method.set(turn, turn.plus(Expression.of(1)));
        });
  }
}
