package dev.jera.optimise.simplify;

import static dev.jera.scalar.Operator.CONVERT;
import static dev.jera.scalar.Operator.NOT;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Combiners;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes scalar operations in their simplest form. Each rule gives the atom that an operation comes
 * to, or null. Rules may count on a literal operand of a commutative operator being the second.
 */
final class Scalars {
  final Scopes scopes;
  final Facts facts;
  private final IntegerRules integers = new IntegerRules(this);
  private final FloatRules floats = new FloatRules(this);
  private final FloatBounds bounds;
  private final LogicRules logic = new LogicRules(this);

  Scalars(Scopes scopes, Facts facts) {
    this.scopes = scopes;
    this.facts = facts;
    this.bounds = new FloatBounds(scopes, facts);
  }

  Atom apply(Operator operator, Atom... operands) {
    Primitive type = operator.resultType(operands[operator.typedOperand()].primitive());
    return apply("t", new Operation(operator, type, List.of(operands)));
  }

  Atom apply(String name, Operation given) {
    Operation operation = ordered(given);
    Atom simpler = fold(operation);
    if (simpler == null) {
      simpler = rewrite(operation);
    }
    if (simpler != null) {
      return facts.canonical(simpler);
    }
    Interval interval = operation.type().isInteger() ? facts.interval(operation) : null;
    if (interval != null && interval.low() == interval.high()) {
      return Atom.of(operation.type(), interval.low());
    }
    Variable result =
        scopes.share(name, Type.of(operation.type()), operation, operation.operands());
    if (interval != null) {
      facts.narrow(result, interval);
    } else if (operation.type().isFloat()) {
      bounds.define(result, operation);
    }
    return facts.canonical(result);
  }

  Atom convert(Primitive type, Atom value) {
    return apply("t", new Operation(CONVERT, type, List.of(value)));
  }

  Atom not(Atom condition) {
    return apply(NOT, condition);
  }

  /** Under a derivative the order of floats stays, since it breaks ties in minima and maxima. */
  private Operation ordered(Operation operation) {
    List<Atom> operands = operation.operands();
    return Combiners.isCommutative(operation.operator())
            && !(scopes.isDifferentiated() && operation.type().isFloat())
            && scopes.order(operands.getFirst()) < scopes.order(operands.getLast())
        ? new Operation(operation.operator(), operation.type(), List.copyOf(operands.reversed()))
        : operation;
  }

  private static @Nullable Atom fold(Operation operation) {
    var values = new ArrayList<Constant>();
    for (Atom operand : operation.operands()) {
      if (!(operand instanceof Literal(Constant value))) {
        return null;
      }
      values.add(value);
    }
    try {
      return Atom.of(Arithmetic.apply(operation.operator(), operation.type(), values));
    } catch (ArithmeticException _) {
      return null; // The check before it stops the program first.
    }
  }

  private @Nullable Atom rewrite(Operation operation) {
    Atom a = operation.operands().getFirst();
    Atom b = operation.operands().getLast();
    return switch (operation.operator()) {
      case SELECT -> logic.select(a, operation.operands().get(1), b);
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL -> {
        Atom settled = bounds.compare(operation.operator(), a, b);
        yield settled != null ? settled : logic.compare(operation.operator(), a, b);
      }
      case CONVERT -> conversion(operation.type(), a);
      case REINTERPRET -> reinterpretation(operation.type(), a);
      default -> {
        if (a.primitive() == Primitive.BOOL) {
          yield logic.connect(operation.operator(), a, b);
        }
        yield a.primitive().isFloat()
            ? floats.apply(operation, a, b)
            : integers.apply(operation, a, b);
      }
    };
  }

  /** A conversion between integers can start from before one that changed nothing that it keeps. */
  private @Nullable Atom conversion(Primitive type, Atom value) {
    Primitive middle = value.primitive();
    if (middle == type) {
      return value;
    }
    List<Atom> inner = scopes.operands(CONVERT, value);
    if (inner.isEmpty() || !middle.isInteger() || inner.getFirst().primitive().isFloat()) {
      return null;
    }
    Atom source = inner.getFirst();
    Interval held = facts.interval(source);
    Interval room = Interval.of(middle);
    boolean lossless =
        room.low() <= held.low()
            && held.high() <= room.high()
            && (held.isNatural() || (middle.isSigned() && source.primitive().isSigned()));
    boolean narrows = type.isInteger() && type.bits() <= middle.bits();
    return narrows || lossless ? convert(type, source) : null;
  }

  private @Nullable Atom reinterpretation(Primitive type, Atom value) {
    List<Atom> inner = scopes.operands(Operator.REINTERPRET, value);
    Atom source = inner.isEmpty() ? value : inner.getFirst();
    return source.primitive() == type ? source : null;
  }
}
