package dev.jera.jit.vector.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.jit.emit.Linkage;
import dev.jera.jit.emit.Operations;
import dev.jera.jit.emit.Scalars;
import dev.jera.jit.execute.Bounds;
import dev.jera.jit.vector.machine.Footprint;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Instruction.Advance;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.Definition;
import dev.jera.jit.vector.machine.Instruction.EachLane;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Load;
import dev.jera.jit.vector.machine.Instruction.PageOffset;
import dev.jera.jit.vector.machine.Instruction.Pattern;
import dev.jera.jit.vector.machine.Instruction.Permute;
import dev.jera.jit.vector.machine.Instruction.Poll;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.jit.vector.machine.Instruction.Scalar;
import dev.jera.jit.vector.machine.Instruction.Seed;
import dev.jera.jit.vector.machine.Instruction.Shift;
import dev.jera.jit.vector.machine.Instruction.Store;
import dev.jera.jit.vector.machine.Instruction.Summarise;
import dev.jera.jit.vector.machine.Instruction.Unreachable;
import dev.jera.jit.vector.machine.Leaf;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes a leaf's method. C2 will have no profile of it, and then takes a jump on equality to be
 * unlikely and a backward one to be likely, so loops are tested in those ways.
 */
final class LeafEmitter {
  /** More bits than any address has. Masking with it lets C2 drop the segment's bounds check. */
  private static final long ADDRESS_BITS = (1L << 59) - 1;

  /** No block starts within this many elements of address zero. */
  private static final long NEAR = 1 << 10;

  /** An index below this fits in an instruction, where it takes no register. */
  private static final long FAR = 1 << 24;

  private static final int TURNS_BETWEEN_POLLS = 1 << 12;
  private static final int POLLS_FOR_EACH_CALL = 64;
  private static final int DOUBTS = 3;

  private static final long[] ZEROS = new long[32];

  private final Linkage linkage;
  private final MethodBuilder<LeafCode> method;
  private final VectorCalls calls;

  private final Primer primer;
  private final Footprint footprint;
  private final Map<Object, Variable> variables = new HashMap<>();

  /** The registers that have been written since paths last met. */
  private final Set<Register> fresh = new HashSet<>();

  /** A step that C2 cannot see through, or it would copy an outer loop to count it in ints. */
  private final Variable one;

  private final Variable polls;
  private int zeros;

  private LeafEmitter(Linkage linkage, Leaf leaf, Primer primer, boolean intrinsics) {
    this.linkage = linkage;
    this.method = linkage.assembly().method(leaf.name(), LeafCode.class);
    this.calls = intrinsics ? new IntrinsicCalls(method, leaf.body()) : new ApiCalls(method);

    this.primer = primer;
    this.polls = method.let(Expression.of(0));
    this.one = method.let(opaqueZero().plus(Expression.of(1L)));
    this.footprint = new Footprint(leaf.body());
  }

  /** The primer is told of each kind of operation that the method has. */
  static MethodBuilder<LeafCode> emit(
      Linkage linkage, Leaf leaf, Primer primer, boolean intrinsics) {
    var emitter = new LeafEmitter(linkage, leaf, primer, intrinsics);
    MethodBuilder<LeafCode> method = emitter.method;
    Variable mode = method.parameter(0);
    method.branch(
        Expression.of(0).lessThan(mode),
        () -> method.run(Expression.newArray(long.class, mode)),
        () -> {
          method.run(Expression.call(VectorMethod.class, "gate", mode));
          method.preventInlining();
          emitter.receive(leaf.parameters(), method.parameter(2));
          emitter.block(leaf.body());
          emitter.send(leaf.results());
        });
    return method;
  }

  private void block(List<Instruction> block) {
    fresh.clear();
    block.forEach(this::instruction);
    fresh.clear();
  }

  private void instruction(Instruction instruction) {
    switch (instruction) {
      case Definition definition -> define(definition);
      case Store store -> {
        primer.store(store.value().shape());
        Expression address =
            use(store.pointer(), store.index(), store.bytes(), store.value().shape().bytes());
        method.run(calls.store(store.value().shape(), read(store.value()), address));
      }
      case Summarise(Local target, Instruction.Summary summary, Register operand) -> {
        primer.summarise(summary, operand.shape());
        Expression result = calls.summarise(summary, operand.shape(), read(operand));
        method.set(variable(target), Scalars.fromBits(target.type(), result));
      }
      case PageOffset offset when Bounds.ARE_CHECKED ->
          // No vector then seems to lie in one page, so idle lanes read nothing.
          method.set(variable(offset.target()), Expression.of(PageOffset.PAGE - 1));
      case PageOffset(Local target, Pointer pointer, Term index) ->
          method.set(
              variable(target), address(pointer, index, 0).and(Expression.of(PageOffset.PAGE - 1)));
      case Scalar scalar -> scalar(scalar.code());
      case If branch ->
          method.branch(
              branch.rarelyFails() ? usually(term(branch.condition())) : term(branch.condition()),
              () -> block(branch.then()),
              () -> block(branch.otherwise()));
      case For loop -> count(loop);
      case Repeat loop -> repeat(() -> block(loop.body()), term(loop.again()), loop.pause());
      case EachLane loop -> eachLane(loop);
      case Advance advance ->
          method.set(variable(advance.target()), element(advance.source(), advance.index()));
      case Poll _ -> poll();
      case Unreachable _ -> method.raise(Expression.call(VectorMethod.class, "unreachable"));
    }
  }

  private void define(Definition definition) {
    Register target = definition.target();
    method.set(variable(target), calls.fit(target, value(definition)));
    fresh.add(target);
  }

  private Expression value(Definition definition) {
    primer.definition(definition);
    Shape shape = definition.target().shape();
    return switch (definition) {
      case Compute compute ->
          calls.compute(
              compute.opcode(),
              compute.operands().getFirst().shape(),
              shape,
              Lists.map(compute.operands(), this::read));
      case Shift shift ->
          calls.shift(shift.opcode(), shape, read(shift.operand()), term(shift.count()));
      case Permute permute ->
          calls.permute(shape, read(permute.operand()), calls.shuffle(shape, permute.sources()));
      case Broadcast broadcast -> calls.broadcast(shape, term(broadcast.value()));
      case Seed(Register _, Term value) -> {
        Expression bits = Scalars.toWord(value.type(), term(value)).xor(opaqueZero());
        yield calls.broadcast(shape, Scalars.fromBits(value.type(), bits));
      }
      case Pattern pattern -> calls.pattern(shape, pattern.lanes());
      case Load load ->
          calls.load(shape, use(load.pointer(), load.index(), load.bytes(), shape.bytes()));
    };
  }

  private void scalar(Code code) {
    if (code instanceof Code.Assign assign) {
      method.set(variable(assign.target()), term(assign.value()));
    } else if (code instanceof Code.Alias alias) {
      method.set(variable(alias.target()), variable(alias.source()));
    } else if (code instanceof Code.Store(Pointer pointer, Term index, Term value)) {
      primer.scalarAccess(pointer.element());
      method.run(
          Scalars.store(
              pointer.element(), use(pointer, index, 0, pointer.element().bytes()), term(value)));
    } else {
      var call = (Code.Call) code;
      send(call.arguments());
      method.run(linkage.procedure(call.procedure()).invoke("run", strand(), words()));
    }
  }

  private void count(For loop) {
    Variable index = variable(loop.index());
    method.set(index, term(loop.from()));
    Variable end = method.let(term(loop.to()));
    var body = new Footprint(loop.body());
    boolean isPlain = !body.hasLoops() && !body.hasCalls();
    Runnable turn =
        () -> {
          block(loop.body());
          method.set(index, index.plus(isPlain ? Expression.of(1L) : one));
        };
    method.when(
        index.lessThan(end),
        () -> {
          if (isPlain) {
            countInStretches(turn, end.minus(index), loop.pause());
          } else {
            repeat(turn, index.equalTo(end).not(), loop.pause());
          }
        });
  }

  private void eachLane(EachLane loop) {
    Variable turns = method.let(term(loop.turns()));
    countInts(variable(loop.turn()), turns, () -> loop.body().forEach(this::instruction));
  }

  /**
   * With an {@code int} counter, C2 needs no safepoint and addresses all arrays from one register.
   */
  private void countInStretches(Runnable turn, Expression left, List<Instruction> pause) {
    Expression most = Expression.of((long) TURNS_BETWEEN_POLLS);
    method.loop(
        whole -> {
          Variable turns =
              method.let(Expression.call(Math.class, "min", left, most).cast(int.class));
          countInts(method.variable(int.class), turns, turn);
          whole.breakIf(left.equalTo(Expression.of(0L)));
          block(pause);
        });
  }

  /** The true exit is a side exit, since C2 would otherwise add loops before and after. */
  private void countInts(Variable done, Variable turns, Runnable turn) {
    method.set(done, Expression.of(0));
    method.loop(
        stretch -> {
          turn.run();
          method.set(done, done.plus(Expression.of(1)));
          stretch.breakIf(done.equalTo(turns));
          stretch.breakIf(Expression.of(TURNS_BETWEEN_POLLS).lessThan(done));
        });
  }

  /**
   * An {@code int} counter needs no safepoint, at which C2 would pack each live mask into bytes.
   */
  private void repeat(Runnable body, Expression again, List<Instruction> pause) {
    if (pause.isEmpty()) {
      method.loop(
          whole -> {
            body.run();
            whole.breakIf(again.not());
          });
      return;
    }
    method.loop(
        whole -> {
          Variable turn = method.let(Expression.of(0));
          method.repeat(
              () -> {
                body.run();
                whole.breakIf(again.not());
                method.set(turn, turn.plus(Expression.of(1)));
              },
              turn.lessThan(Expression.of(TURNS_BETWEEN_POLLS)));
          block(pause);
        });
  }

  /** Unlike any other, as far as C2 can tell. */
  private Expression opaqueZero() {
    return method.constant(long[].class, ZEROS).element(Expression.of(zeros++ % ZEROS.length));
  }

  /**
   * The same condition, with tests that change nothing but C2's guess that it fails: each makes
   * that ten times less likely. A loop's registers stay on the stack if a call in it seems at all
   * likely.
   */
  private Expression usually(Expression condition) {
    Expression likelier = condition;
    for (int test = 0; test < DOUBTS; test++) {
      likelier = likelier.orElse(opaqueZero().equalTo(Expression.of(0L)).not());
    }
    return likelier;
  }

  private void poll() {
    method.set(polls, polls.plus(Expression.of(1)));
    Expression due = polls.and(Expression.of(POLLS_FOR_EACH_CALL - 1)).equalTo(Expression.of(0));
    method.when(usually(due.not()).not(), () -> method.run(strand().invoke("poll")));
  }

  private Expression term(Term term) {
    return switch (term) {
      case Local local -> variable(local);
      case Term.Literal literal -> Scalars.literal(literal.value());
      case Term.Apply(Operator operator, Primitive _, List<Term> operands)
          when operator == Operator.SELECT ->
          term(operands.getFirst()).select(term(operands.get(1)), term(operands.getLast()));
      case Term.Apply(Operator operator, Primitive result, List<Term> operands) ->
          Operations.apply(
              operator,
              operands.get(operator.typedOperand()).type(),
              result,
              Lists.map(operands, this::term));
      case Term.Load load -> {
        primer.scalarAccess(load.type());
        yield Scalars.load(load.type(), use(load.pointer(), load.index(), 0, load.type().bytes()));
      }
      case Term.Query query ->
          query == Term.Query.WORKER
              ? strand().field("worker")
              : Expression.of((long) linkage.workers());
    };
  }

  /** The address of some bytes that lie a distance beyond an element. */
  private Expression use(Pointer pointer, Term index, int distance, int bytes) {
    return Scalars.within(variable(pointer), address(pointer, index, distance), bytes);
  }

  private Expression address(Pointer pointer, Term index, int bytes) {
    if (index instanceof Term.Literal(Constant place) && place.bits() > 0 && place.bits() < FAR) {
      return address(pointer, Terms.ZERO, bytes + (int) place.bits() * pointer.element().bytes());
    }
    if (index instanceof Term.Apply(Operator operator, Primitive _, List<Term> operands)
        && operator == Operator.ADD
        && operands.getLast() instanceof Term.Literal(Constant more)
        && more.bits() >= 0
        && more.bits() < NEAR) {
      return address(
          pointer, operands.getFirst(), bytes + (int) more.bits() * pointer.element().bytes());
    }
    Expression element = element(pointer, index);
    Expression bounded =
        calls instanceof ApiCalls ? element.and(Expression.of(ADDRESS_BITS)) : element;
    return bytes == 0 ? bounded : bounded.plus(Expression.of((long) bytes));
  }

  private Expression element(Pointer pointer, Term index) {
    return variable(pointer).plus(Scalars.offset(pointer.element(), term(index)));
  }

  private void receive(List<Slot> slots, Expression words) {
    for (int i = 0; i < slots.size(); i++) {
      method.set(
          variable(slots.get(i)),
          Scalars.fromBits(type(slots.get(i)), words.element(Expression.of(i))));
    }
  }

  private void send(List<Slot> slots) {
    if (!slots.isEmpty()) {
      method.run(strand().invoke("reserve", Expression.of(slots.size())));
      Variable words = method.let(words());
      for (int i = 0; i < slots.size(); i++) {
        method.setElement(
            words, Expression.of(i), Scalars.toWord(type(slots.get(i)), variable(slots.get(i))));
      }
    }
  }

  private Expression read(Register register) {
    return footprint.isWrittenOnce(register) || fresh.contains(register)
        ? variable(register)
        : calls.exactly(register.shape(), variable(register));
  }

  private Variable variable(Register register) {
    return variables.computeIfAbsent(register, _ -> method.variable(calls.type(register)));
  }

  private Variable variable(Slot slot) {
    return variables.computeIfAbsent(slot, _ -> method.variable(Scalars.carrier(type(slot))));
  }

  private static Primitive type(Slot slot) {
    return slot instanceof Local local ? local.type() : Primitive.I64;
  }

  private Expression strand() {
    return method.parameter(1);
  }

  private Expression words() {
    return strand().field("words");
  }
}
