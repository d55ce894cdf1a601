package dev.jera.jit.emit;

import static dev.jera.jit.bytecode.Expression.call;

import dev.jera.imp.Code;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.jit.execute.Memory;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/** Emits one atomic access: as an instruction where CPUs have one, else as a loop of swaps. */
final class AtomicEmitter {
  private final ScalarEmitter emitter;
  private final Code.Atomic atomic;
  private final Primitive type;
  private final Variable address;

  AtomicEmitter(ScalarEmitter emitter, Code.Atomic atomic) {
    this.emitter = emitter;
    this.atomic = atomic;
    this.type = atomic.pointer().element();
    this.address = emitter.method().let(emitter.address(atomic.pointer(), atomic.index()));
  }

  void emit() {
    Expression old =
        switch (atomic.access()) {
          case LOAD -> load();
          case EXCHANGE -> call(Memory.class, "exchange", address, operand(0));
          case COMPARE_AND_SWAP -> swap(operand(0), operand(1));
          case ADD ->
              type.isFloat()
                  ? update(Operator.ADD)
                  : call(Memory.class, "add", address, operand(0));
          case MIN -> update(Operator.MIN);
          case MAX -> update(Operator.MAX);
          case AND -> update(Operator.AND);
          case OR -> update(Operator.OR);
          case XOR -> update(Operator.XOR);
        };
    emitter.write(atomic.old().getFirst(), Scalars.fromBits(type, old));
  }

  /** Writes only if that changes the element, so that settled bins stay shared in the caches. */
  private Expression update(Operator operator) {
    MethodBuilder<?> method = emitter.method();
    Variable value = method.let(emitter.term(atomic.operands().getFirst()));
    Variable old = method.let(load());
    method.loop(
        loop -> {
          List<Expression> operands = List.of(Scalars.fromBits(type, old), value);
          Variable expected = method.let(old);
          Variable wanted =
              method.let(Scalars.toBits(type, Operations.apply(operator, type, type, operands)));
          loop.breakIf(wanted.equalTo(old));
          method.set(old, swap(expected, wanted));
          loop.breakIf(old.equalTo(expected));
        });
    return old;
  }

  private Expression load() {
    return call(Memory.class, type.bytes() == Long.BYTES ? "loadLong" : "loadInt", address);
  }

  private Expression swap(Expression expected, Expression wanted) {
    return call(Memory.class, "compareAndSwap", address, expected, wanted);
  }

  private Expression operand(int position) {
    return Scalars.toBits(type, emitter.term(atomic.operands().get(position)));
  }
}
