package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Combiner;
import dev.jera.core.Sink;
import dev.jera.diagnostic.Fault;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Locale;

/** Operations on scalars, with their checks, and equality on everything. */
final class Scalars {
  private final Emitter out;
  private final ControlFlow control;
  private final Combinators combinators;

  Scalars(Emitter out, ControlFlow control, Combinators combinators) {
    this.out = out;
    this.control = control;
    this.combinators = combinators;
  }

  /** The operator behind a built-in symbol, or behind an intrinsic of the same name. */
  static Operator operator(String name) {
    return switch (name) {
      case "+" -> Operator.ADD;
      case "-" -> Operator.SUBTRACT;
      case "*" -> Operator.MULTIPLY;
      case "/" -> Operator.DIVIDE;
      case "%" -> Operator.MODULO;
      case "//" -> Operator.QUOTIENT;
      case "%%" -> Operator.REMAINDER;
      case "**" -> Operator.POWER;
      case "&", "&&" -> Operator.AND;
      case "|", "||" -> Operator.OR;
      case "^" -> Operator.XOR;
      case "!" -> Operator.NOT;
      case "<<" -> Operator.SHIFT_LEFT;
      case ">>" -> Operator.SHIFT_RIGHT;
      case "<" -> Operator.LESS;
      case "<=" -> Operator.LESS_OR_EQUAL;
      default -> Operator.valueOf(name.toUpperCase(Locale.ROOT));
    };
  }

  Value apply(Operator operator, List<Value> arguments) {
    List<Atom> operands = Lists.map(arguments, this::scalar);
    Primitive type = operands.getFirst().primitive();
    if (!operator.accepts(type)) {
      throw out.reject("the operation " + operator + " is not defined on " + type);
    }
    Atom right = operands.getLast();
    if (operator == Operator.POWER && type.isSigned()) {
      out.require(
          out.notNegative(right),
          Fault.Kind.DIVISION,
          "an integer cannot be raised to the negative power {}",
          out.cast(Primitive.I64, right));
    } else if (operator != Operator.POWER && operator.isPartial(type)) {
      out.require(
          out.compute(Operator.NOT_EQUAL, right, Atom.of(type, 0)),
          Fault.Kind.DIVISION,
          "division by zero");
    }
    return Value.of(out.compute(operator, operator.resultType(type), operands));
  }

  Value convert(Value value, Layout target) {
    return Value.of(out.cast(primitive(target), scalar(value)));
  }

  Value reinterpret(Value value, Layout target) {
    Atom bits = scalar(value);
    Primitive type = primitive(target);
    if (type.bytes() != bits.primitive().bytes()
        || type == Primitive.BOOL
        || bits.primitive() == Primitive.BOOL) {
      throw out.reject("the bits of " + bits.primitive() + " cannot be read as " + type);
    }
    return Value.of(out.compute(Operator.REINTERPRET, type, List.of(bits)));
  }

  private Atom scalar(Value value) {
    if (value instanceof Value.Data(Atom atom) && atom.type().rank() == 0) {
      return atom;
    }
    throw out.reject("this intrinsic takes only values of primitive types");
  }

  private Primitive primitive(Layout layout) {
    if (layout instanceof Layout.Slot slot && slot.shape().isEmpty()) {
      return slot.primitive();
    }
    throw out.reject("this intrinsic gives only values of primitive types");
  }

  Atom different(Value left, Value right) {
    return left instanceof Value.Data(Atom atom) && atom.type().rank() == 0
        ? out.compute(Operator.NOT_EQUAL, atom, right.atom())
        : out.not(equal(left, right));
  }

  Atom equal(Value left, Value right) {
    return switch (left) {
      case Value.Data(Atom atom) ->
          atom.type().rank() == 0
              ? out.compute(Operator.EQUAL, atom, right.atom())
              : equalRows(left, right);
      case Value.Group group when group.tagged() ->
          left.part(0).atom().type().rank() == 0 ? equalSums(group, right) : equalRows(left, right);
      case Value.Group group ->
          Lists.<Value, Value, Atom>zip(group.parts(), ((Value.Group) right).parts(), this::equal)
              .stream()
              .reduce(Emitter.TRUE, out::and);
      case Value.Closure _, Value.Accumulator _ ->
          throw out.reject("functions and accumulators cannot be compared");
    };
  }

  private Atom equalSums(Value.Group left, Value right) {
    Atom tag = left.part(0).atom();
    Atom same = out.equal(tag, right.part(0).atom());
    for (int position = 1; position < left.parts().size(); position++) {
      Atom payloads = equal(left.part(position), right.part(position));
      if (!payloads.equals(Emitter.TRUE)) {
        same =
            out.and(
                same,
                out.or(out.not(out.equal(tag, Atom.of(Primitive.I32, position - 1))), payloads));
      }
    }
    return same;
  }

  private Atom equalRows(Value left, Value right) {
    Combiner all =
        combinators.combiner(
            new Value.Closure(2, pair -> apply(Operator.AND, pair)), Value.of(Emitter.TRUE), true);
    return control.both(
        out.equal(left.size(), right.size()),
        () ->
            combinators
                .parallel(
                    left.size(),
                    index ->
                        List.of(
                            new Sink.Reduce(
                                all, List.of(equal(out.row(left, index), out.row(right, index))))))
                .getFirst());
  }
}
