package dev.jera.core;

import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Recognises combiners that apply one scalar operation to corresponding elements. */
public final class Elementwise {
  private Elementwise() {}

  /**
   * The operation that gives one of the results from the two values in its position, at any rank.
   */
  public static Optional<Operator> operator(Combiner combiner, int position) {
    Body body = combiner.operator().body();
    Map<Atom, Part> parts = new HashMap<>();
    parts.put(combiner.left().get(position), new Part(true, 0));
    parts.put(combiner.right().get(position), new Part(false, 0));
    return operator(body.statements(), body.results().get(position), parts, List.of());
  }

  /** That operation, if GPUs have an atomic instruction for it at the values' type. */
  public static Optional<Operator> atomicOperator(Combiner combiner, int position) {
    Primitive type = combiner.neutral().get(position).primitive();
    return operator(combiner, position)
        .filter(_ -> type.bytes() >= Integer.BYTES)
        .filter(
            operator ->
                switch (operator) {
                  case ADD -> true;
                  case MIN, MAX, AND, OR, XOR -> type.isInteger();
                  default -> false;
                });
  }

  /**
   * What a value is: one of the two operands, indexed by the first so many of the maps' indices.
   */
  private record Part(boolean isLeft, int depth) {}

  private static Optional<Operator> operator(
      List<Statement> statements, Atom result, Map<Atom, Part> parts, List<Subscript> here) {
    Optional<Operator> found = Optional.empty();
    for (Statement statement : statements) {
      int position = statement.results().indexOf(result);
      switch (statement.expression()) {
        case Operation operation -> {
          List<Part> both = List.of(new Part(true, here.size()), new Part(false, here.size()));
          if (position >= 0
              && operation.operands().size() == 2
              && operation.operands().stream().map(parts::get).toList().containsAll(both)) {
            found = Optional.of(operation.operator());
          }
        }
        case Parallel map when map.sinks().stream().allMatch(Sink.Collect.class::isInstance) -> {
          if (position >= 0) {
            Atom element = map.sinks().get(position).operands().getFirst();
            List<Subscript> own = Subscript.at(Lists.map(map.axes(), Axis::index));
            found = operator(map.statements(), element, parts, Lists.concat(here, own));
          }
        }
        case Index(Variable array, List<Subscript> subscripts) -> {
          Part part = parts.get(array);
          if (part != null && Collections.indexOfSubList(here, subscripts) == part.depth()) {
            parts.put(
                statement.result(), new Part(part.isLeft(), part.depth() + subscripts.size()));
          }
        }
        default -> {
          return Optional.empty();
        }
      }
    }
    return found;
  }
}
