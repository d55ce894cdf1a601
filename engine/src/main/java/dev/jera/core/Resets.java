package dev.jera.core;

import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Operation;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Recognises combiners that start afresh at a flag, as those of segmented scans do. */
public final class Resets {
  /** What is known of a value when the flag is set. */
  private enum Knowledge {
    TRUE,
    FALSE,
    INDEPENDENT,
    FROM_THE_LEFT
  }

  private final Map<Atom, Knowledge> known = new HashMap<>();

  private Resets() {}

  /** The position of a truth value that, if it holds on the right, makes the left irrelevant. */
  public static OptionalInt flag(Combiner combiner) {
    return IntStream.range(0, combiner.neutral().size())
        .filter(position -> resets(combiner, combiner.right().get(position)))
        .findFirst();
  }

  private static boolean resets(Combiner combiner, Variable flag) {
    if (flag.isArray() || flag.primitive() != Primitive.BOOL) {
      return false;
    }
    var pass = new Resets();
    combiner.left().forEach(left -> pass.known.put(left, Knowledge.FROM_THE_LEFT));
    pass.known.put(flag, Knowledge.TRUE);
    return !pass.body(combiner.operator().body()).contains(Knowledge.FROM_THE_LEFT);
  }

  private List<Knowledge> body(Body body) {
    for (Statement statement : body.statements()) {
      Lists.<Atom, Knowledge>pairwise(statement.results(), results(statement), known::put);
    }
    return Lists.map(body.results(), this::of);
  }

  private List<Knowledge> results(Statement statement) {
    return switch (statement.expression()) {
      case If(Atom condition, Body then, Body _) when of(condition) == Knowledge.TRUE -> body(then);
      case If(Atom condition, Body _, Body otherwise) when of(condition) == Knowledge.FALSE ->
          body(otherwise);
      case Operation operation ->
          List.of(apply(operation.operator(), Lists.map(operation.operands(), this::of)));
      default -> {
        Knowledge all = opaque(Lists.map(FreeVariables.of(statement), this::of));
        yield Lists.map(statement.results(), _ -> all);
      }
    };
  }

  private static Knowledge apply(Operator operator, List<Knowledge> operands) {
    return switch (operator) {
      case SELECT -> choose(operands, operands.get(1), operands.get(2));
      case NOT -> choose(operands, Knowledge.FALSE, Knowledge.TRUE);
      case OR -> operands.contains(Knowledge.TRUE) ? Knowledge.TRUE : opaque(operands);
      case AND -> operands.contains(Knowledge.FALSE) ? Knowledge.FALSE : opaque(operands);
      default -> opaque(operands);
    };
  }

  private static Knowledge choose(List<Knowledge> operands, Knowledge then, Knowledge otherwise) {
    return switch (operands.getFirst()) {
      case TRUE -> then;
      case FALSE -> otherwise;
      case INDEPENDENT, FROM_THE_LEFT -> opaque(operands);
    };
  }

  private static Knowledge opaque(List<Knowledge> operands) {
    return operands.contains(Knowledge.FROM_THE_LEFT)
        ? Knowledge.FROM_THE_LEFT
        : Knowledge.INDEPENDENT;
  }

  private Knowledge of(Atom atom) {
    return known.getOrDefault(atom, Knowledge.INDEPENDENT);
  }
}
