package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.Intrinsics;
import dev.jera.jit.execute.Routine;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Emits the statements that go through the strand. Their operands travel in its words, one step
 * each, so that a statement with thousands of them can be split like a block.
 */
final class StrandEmitter {
  private final ScalarEmitter emitter;
  private final Split split;

  StrandEmitter(ScalarEmitter emitter, Split split) {
    this.emitter = emitter;
    this.split = split;
  }

  Expression blocks() {
    return emitter.strand().field("blocks");
  }

  Expression words() {
    return emitter.strand().field("words");
  }

  void check(Code.Check check) {
    MethodBuilder<?> method = emitter.method();
    method.when(
        emitter.condition(check.condition()).not(),
        () -> {
          method.at(check.fault().span());
          send(List.of(), check.values());
          Expression fault = method.constant(Object.class, check.fault());
          Expression count = Expression.of(check.values().size());
          method.raise(
              Expression.call(Intrinsics.class, "failure", fault, emitter.strand(), count));
        });
  }

  void allocate(Code.Allocate allocate) {
    Expression bytes = Expression.of((long) allocate.target().element().bytes());
    for (Term size : allocate.shape()) {
      bytes = Expression.call(Blocks.class, "times", bytes, emitter.term(size));
    }
    emitter.write(allocate.target(), blocks().invoke("allocate", bytes));
  }

  /** A search among blocks is put off until it pays. Where none is kept, there is no search. */
  void release(Code.Release release) {
    int count = release.keep().size();
    Expression mark = emitter.read(release.mark());
    Runnable free =
        () -> {
          send(release.keep(), List.of());
          releaseExceptWords(mark, count);
        };
    if (count == 0) {
      free.run();
    } else {
      emitter.method().when(blocks().invoke("isCluttered", mark, Expression.of(count)), free);
    }
  }

  void releaseExceptWords(Expression mark, int count) {
    emitter.method().run(blocks().invoke("release", mark, words(), Expression.of(count)));
  }

  void call(Code.Call call) {
    if (split.foreign().emit(emitter, call)) {
      return;
    }
    MethodBuilder<?> method = emitter.method();
    Expression strand = emitter.strand();
    Expression procedure = split.linkage().procedure(call.procedure());
    int bytes = split.linkage().frameBytes(call.procedure());
    Expression frameBytes = Expression.of(bytes);
    Runnable invoke = () -> method.run(procedure.invoke("run", strand, words()));
    send(call.arguments(), List.of());
    if (bytes == 0) {
      invoke.run();
    } else {
      method.branch(
          strand.invoke("enter", frameBytes),
          invoke,
          () -> method.run(strand.invoke("descend", procedure)));
      method.run(strand.invoke("leave", frameBytes));
    }
    split.sequence(emitter, receiving(call.results(), part -> part.services().words()));
  }

  void launch(Code launch, Code.Kernel kernel, List<Term> geometry) {
    MethodBuilder<?> method = emitter.method();
    Linkage.Launcher launcher = split.linkage().launcher(launch);
    method.at(kernel.span());
    send(launcher.parameters(), geometry);
    method.run(
        method
            .constant(Routine.class, launcher.routine())
            .invoke("run", emitter.strand(), words()));
  }

  /** Puts the slots and then the {@code i64} terms into the strand's first words. */
  void send(List<? extends Slot> slots, List<Term> terms) {
    List<Step> steps = new ArrayList<>();
    for (Slot slot : slots) {
      steps.add(put(steps.size(), 0, part -> Scalars.toWord(Homes.type(slot), part.read(slot))));
    }
    for (Term term : terms) {
      long weight = split.weights().of(term);
      steps.add(put(steps.size(), weight, part -> Scalars.toWord(term.type(), part.term(term))));
    }
    if (!steps.isEmpty()) {
      emitter.method().run(emitter.strand().invoke("reserve", Expression.of(steps.size())));
      split.sequence(emitter, steps);
    }
  }

  /** Steps that fill the slots from an array of words. */
  static List<Step> receiving(
      List<? extends Slot> slots, Function<ScalarEmitter, Expression> words) {
    return Lists.tabulate(
        slots.size(),
        i ->
            new Step(
                Weights.TRANSFER,
                part -> {
                  Expression word = words.apply(part).element(Expression.of(i));
                  part.write(slots.get(i), Scalars.fromBits(Homes.type(slots.get(i)), word));
                }));
  }

  private static Step put(int position, long weight, Function<ScalarEmitter, Expression> word) {
    return new Step(
        Weights.TRANSFER + weight,
        part ->
            part.method()
                .setElement(part.services().words(), Expression.of(position), word.apply(part)));
  }
}
