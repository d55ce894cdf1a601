package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finite bounds on floats that are worked out from integers, as random numbers and coordinates are.
 * They decide the tests for extreme arguments in elementary functions. Rounding is monotonic, so an
 * operation on its operands' bounds gives exact ones.
 */
final class FloatBounds {
  private final Scopes scopes;
  private final Facts facts;
  private final Map<Atom, Bounds> known = new HashMap<>();

  private record Bounds(double low, double high) {}

  FloatBounds(Scopes scopes, Facts facts) {
    this.scopes = scopes;
    this.facts = facts;
  }

  /** Notes the bounds of an operation's result, if it has any. */
  void define(Atom result, Operation operation) {
    if (!isBounded(operation)) {
      return;
    }
    List<List<Constant>> corners = List.of(List.of());
    for (Atom operand : operation.operands()) {
      List<Constant> ends = ends(operand);
      corners =
          Lists.flatMap(
              corners,
              corner -> Lists.map(ends, (Constant end) -> Lists.concat(corner, List.of(end))));
    }
    DoubleSummaryStatistics values =
        corners.stream()
            .mapToDouble(
                corner ->
                    Arithmetic.apply(operation.operator(), operation.type(), corner).asDouble())
            .summaryStatistics();
    if (Double.isFinite(values.getMin()) && Double.isFinite(values.getMax())) {
      double low = operation.operator() == Operator.ABS ? 0 : values.getMin();
      scopes.remember(known, result, new Bounds(low, values.getMax()));
    }
  }

  /** The outcome of a comparison, if the bounds settle it. */
  @Nullable Atom compare(Operator operator, Atom left, Atom right) {
    Bounds a = bounds(left);
    Bounds b = bounds(right);
    if (a == null || b == null) {
      return null;
    }
    boolean below = a.high() < b.low();
    boolean above = b.high() < a.low();
    return switch (operator) {
      case LESS -> below || b.high() <= a.low() ? Atom.of(below) : null;
      case LESS_OR_EQUAL -> above || a.high() <= b.low() ? Atom.of(!above) : null;
      default -> below || above ? Atom.of(operator == Operator.NOT_EQUAL) : null;
    };
  }

  /** Whether the operation's extremes are at those of its operands, which all have bounds. */
  private boolean isBounded(Operation operation) {
    Atom last = operation.operands().getLast();
    Bounds bounds = bounds(last);
    return switch (operation.operator()) {
          case ADD, SUBTRACT, MULTIPLY, FMA, NEGATE, ABS, MIN, MAX, SQRT, CONVERT -> true;
          case DIVIDE -> bounds != null && (bounds.low() > 0 || bounds.high() < 0);
          default -> false;
        }
        && operation.operands().stream()
            .allMatch(
                operand ->
                    operand.primitive().isFloat()
                        ? bounds(operand) != null
                        : facts.areOrdered(operand, operand));
  }

  private List<Constant> ends(Atom atom) {
    Primitive type = atom.primitive();
    Bounds bounds = bounds(atom);
    Interval whole = facts.interval(atom);
    return bounds == null
        ? List.of(new Constant(type, whole.low()), new Constant(type, whole.high()))
        : List.of(Constant.ofFloat(type, bounds.low()), Constant.ofFloat(type, bounds.high()));
  }

  private @Nullable Bounds bounds(Atom atom) {
    if (atom instanceof Literal(Constant value) && value.type().isFloat()) {
      return Double.isNaN(value.asDouble()) ? null : new Bounds(value.asDouble(), value.asDouble());
    }
    return known.get(atom);
  }
}
