package dev.jera.core;

import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Recognises combiners that apply one scalar operation to corresponding elements. */
public final class Elementwise {
  private Elementwise() {}

  /**
   * The operation that gives one of the results from the two values in its position, at any rank.
   */
  public static Optional<Operator> operator(Combiner combiner, int position) {
    Body body = combiner.operator().body();
    return operator(
        body.statements(),
        body.results().get(position),
        Set.of(combiner.left().get(position), combiner.right().get(position)));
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

  private static Optional<Operator> operator(
      List<Statement> statements, Atom result, Set<Atom> pair) {
    Optional<Operator> found = Optional.empty();
    for (Statement statement : statements) {
      int position = statement.results().indexOf(result);
      switch (statement.expression()) {
        case Operation operation -> {
          if (position >= 0
              && operation.operands().size() == 2
              && Set.copyOf(operation.operands()).equals(pair)) {
            found = Optional.of(operation.operator());
          }
        }
        case Parallel map when map.sinks().stream().allMatch(Sink.Collect.class::isInstance) -> {
          if (position >= 0) {
            Atom element = map.sinks().get(position).operands().getFirst();
            found = operator(map.statements(), element, elements(map, pair));
          }
        }
        case Index _ -> {}
        default -> {
          return Optional.empty();
        }
      }
    }
    return found;
  }

  /** The variables that hold the arrays' elements at the map's own point. */
  private static Set<Atom> elements(Parallel map, Set<Atom> arrays) {
    List<Subscript> here = Subscript.at(Lists.map(map.axes(), Axis::index));
    var elements = new HashMap<Atom, Atom>();
    for (Statement statement : map.statements()) {
      if (statement.expression() instanceof Index index
          && arrays.contains(index.array())
          && index.subscripts().equals(here)) {
        elements.put(index.array(), statement.result());
      }
    }
    return elements.size() == 2 ? Set.copyOf(elements.values()) : Set.of();
  }
}
