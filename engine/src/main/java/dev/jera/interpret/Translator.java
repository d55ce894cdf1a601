package dev.jera.interpret;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.runtime.Failure;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Turns the statements of one function into steps. */
final class Translator {
  private final Slots slots;
  private final Function<String, Routine> callees;
  private final ParallelTranslator parallels;
  private final Map<Variable, Bins> accumulators = new HashMap<>();

  Translator(Slots slots, Function<String, Routine> callees) {
    this.slots = slots;
    this.callees = callees;
    this.parallels = new ParallelTranslator(slots, this);
  }

  /** Runs the body and assigns its results to the targets. */
  Step body(Body body, List<Variable> targets) {
    return Step.of(statements(body.statements()), slots.move(targets, body.results()));
  }

  Step statements(List<Statement> statements) {
    return Step.of(
        Lists.map(statements, one -> Step.of(statement(one), slots.checkShapes(one.results()))));
  }

  private Step statement(Statement statement) {
    List<Variable> results = statement.results();
    return switch (statement.expression()) {
      case Operation operation -> operation(operation, statement.result());
      case Check check -> check(check);
      case Index index ->
          new Selection(slots, index.array(), index.subscripts()).read(statement.result());
      case Update update ->
          Step.of(
              new Selection(slots, update.array(), update.subscripts()).write(update.value()),
              slots.move(results, List.of(update.array())));
      case Transpose transpose -> {
        int to = slots.of(statement.result());
        int from = slots.of(transpose.array());
        int[] order = transpose.order().stream().mapToInt(d -> d).toArray();
        yield registers -> registers.arrays[to] = registers.arrays[from].transpose(order);
      }
      case Reshape reshape -> {
        int to = slots.of(statement.result());
        int from = slots.of(reshape.array());
        int[] shape = slots.of(reshape.shape());
        yield registers ->
            registers.arrays[to] = registers.arrays[from].reshape(registers.words(shape));
      }
      case Concatenate concatenate -> concatenate(concatenate, statement.result());
      case ArrayOf literal -> literal(literal, statement.result());
      case Blank _ -> slots.allocate(statement.result());
      case Copy copy -> slots.copy(results, List.of(copy.array()));
      case Opaque opaque -> slots.move(results, List.of(opaque.value()));
      case If branch -> {
        int condition = slots.of(branch.condition());
        Step then = body(branch.then(), results);
        Step otherwise = body(branch.otherwise(), results);
        yield registers -> (registers.words[condition] != 0 ? then : otherwise).run(registers);
      }
      case Loop loop -> loop(loop, results);
      case Call call -> call(call, results);
      case Parallel parallel -> parallels.parallel(parallel, results);
      case Prefix prefix -> parallels.prefix(prefix, results);
      case Accumulate accumulate -> {
        List<Variable> bins = accumulate.bins().arrays();
        accumulators.put(accumulate.handle(), accumulate.bins());
        yield Step.of(
            body(accumulate.body(), Lists.drop(results, bins.size())),
            slots.move(results.subList(0, bins.size()), bins));
      }
      case Contribute contribute ->
          parallels.write(
              requireNonNull(accumulators.get(contribute.handle())),
              contribute.indices(),
              contribute.values());
      case Derivative _, CustomAdjoint _ ->
          throw new IllegalStateException("the program has not been differentiated");
    };
  }

  private Step operation(Operation operation, Variable result) {
    Operator operator = operation.operator();
    Primitive type = operation.operands().get(operator.typedOperand()).primitive();
    Primitive resultType = operation.type();
    int[] operands = slots.of(operation.operands());
    int a = operands[0];
    int b = operands[Math.min(1, operands.length - 1)];
    int c = operands[operands.length - 1];
    int to = slots.of(result);
    return registers -> {
      long[] words = registers.words;
      words[to] = Arithmetic.apply(operator, type, resultType, words[a], words[b], words[c]);
    };
  }

  private Step check(Check check) {
    int condition = slots.of(check.condition());
    int[] values = slots.of(check.values());
    return registers -> {
      if (registers.words[condition] == 0) {
        throw new Failure.Check(check.fault(), registers.words(values));
      }
    };
  }

  private Step concatenate(Concatenate concatenate, Variable result) {
    int to = slots.of(result);
    int[] parts = slots.of(concatenate.parts());
    return Step.of(
        slots.allocate(result),
        registers -> {
          View whole = registers.arrays[to];
          long start = 0;
          for (int slot : parts) {
            View part = registers.arrays[slot];
            whole.rows(start, part.shape[0]).assign(part);
            start += part.shape[0];
          }
          if (start != whole.shape[0]) {
            throw whole.rows(0, start).mismatch(whole.shape);
          }
        });
  }

  private Step literal(ArrayOf literal, Variable result) {
    List<Atom> rows = literal.rows();
    if (literal.row().rank() == 0) {
      int to = slots.of(result);
      int[] from = slots.of(rows);
      long[] shape = {from.length};
      long[] strides = {1};
      return registers -> registers.arrays[to] = new View(registers.words(from), 0, shape, strides);
    }
    List<Step> writes =
        Lists.tabulate(
            rows.size(),
            i ->
                new Selection(slots, result, Subscript.at(List.of(Atom.of(i)))).write(rows.get(i)));
    return Step.of(slots.allocate(result), Step.of(writes));
  }

  private Step loop(Loop loop, List<Variable> results) {
    List<Variable> parameters = loop.parameters();
    Step turn = Step.of(slots.checkShapes(parameters), body(loop.body(), parameters));
    Step turns =
        switch (loop.form()) {
          case Loop.For(Variable index, Atom bound) -> count(index, bound, turn);
          case Loop.While(Variable condition) -> {
            int slot = slots.of(condition);
            yield registers -> {
              while (registers.words[slot] != 0) {
                Step.poll();
                turn.run(registers);
              }
            };
          }
        };
    return Step.of(slots.move(parameters, loop.initial()), turns, slots.move(results, parameters));
  }

  /** Runs a step with the index at each value from 0 up to the bound. */
  Step count(Variable index, Atom bound, Step turn) {
    int slot = slots.of(index);
    int end = slots.of(bound);
    long flip = index.primitive().isSigned() ? 0 : Long.MIN_VALUE;
    return registers -> {
      for (long i = 0; (i ^ flip) < (registers.words[end] ^ flip); i++) {
        Step.poll();
        registers.words[slot] = i;
        turn.run(registers);
      }
    };
  }

  private Step call(Call call, List<Variable> results) {
    int[] arguments = slots.of(call.arguments());
    int[] to = slots.of(results);
    return registers -> {
      Routine callee = callees.apply(call.function());
      Registers activation = callee.activation();
      activation.load(callee.parameters, registers, arguments);
      registers.load(to, callee.run(activation), callee.results);
    };
  }
}
