package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs imperative code, and throws at any access out of range or division by zero. */
final class Evaluator {
  private final Map<Local, Constant> locals = new HashMap<>();
  private final Map<Pointer, long[]> blocks = new HashMap<>();
  private int checks;

  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stop(String message) {
      super(message, null, false, false);
    }
  }

  Evaluator with(Local local, long value) {
    locals.put(local, new Constant(local.type(), value));
    return this;
  }

  Evaluator with(Pointer pointer, long... contents) {
    blocks.put(pointer, contents.clone());
    return this;
  }

  /** The message of the check that fails, if one does, and then the block's contents. */
  String run(List<Code> code, Pointer output) {
    String failure = "";
    try {
      code.forEach(this::code);
    } catch (Stop stop) {
      failure = stop.getMessage();
    }
    return failure + Arrays.toString(blocks.get(output));
  }

  int checksRun() {
    return checks;
  }

  private void code(Code code) {
    switch (code) {
      case Code.Assign assign -> locals.put(assign.target(), value(assign.value()));
      case Code.Store store ->
          blocks.get(store.pointer())[Math.toIntExact(bits(store.index()))] = bits(store.value());
      case Code.Allocate allocate ->
          blocks.put(allocate.target(), new long[(int) bits(allocate.shape().getFirst())]);
      case Code.If branch ->
          (bits(branch.condition()) != 0 ? branch.then() : branch.otherwise()).forEach(this::code);
      case Code.For loop -> {
        for (long i = bits(loop.from()), end = bits(loop.to()); i < end; i++) {
          with(loop.index(), i);
          loop.body().forEach(this::code);
        }
      }
      case Code.Combine combine -> {
        Lists.<Local, Constant>pairwise(
            combine.fold().operands(), Lists.map(combine.values(), this::value), locals::put);
        combine.fold().step().forEach(this::code);
      }
      case Code.Check check -> {
        checks++;
        if (bits(check.condition()) == 0) {
          long[] values = check.values().stream().mapToLong(this::bits).toArray();
          throw new Stop(check.fault().message(values));
        }
      }
      case Code.Launch launch -> {
        launch.ranges().forEach(r -> with(r.start(), 0).with(r.end(), bits(r.size())));
        if (launch.ranges().stream().allMatch(range -> bits(range.size()) > 0)) {
          launch.body().forEach(this::code);
        }
      }
      default -> throw new IllegalArgumentException("cannot run " + code);
    }
  }

  private long bits(Term term) {
    return value(term).bits();
  }

  private Constant value(Term term) {
    return switch (term) {
      case Local local -> locals.get(local);
      case Term.Literal literal -> literal.value();
      case Term.Apply apply ->
          Arithmetic.apply(
              apply.operator(), apply.type(), Lists.map(apply.operands(), this::value));
      case Term.Load load ->
          new Constant(
              load.type(), blocks.get(load.pointer())[Math.toIntExact(bits(load.index()))]);
      case Term.Query query -> throw new IllegalArgumentException("cannot ask " + query);
    };
  }
}
