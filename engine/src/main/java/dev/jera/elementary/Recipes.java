package dev.jera.elementary;

import static dev.jera.scalar.Operator.ABS;
import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.LEADING_ZEROS;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.OR;
import static dev.jera.scalar.Operator.REINTERPRET;
import static dev.jera.scalar.Operator.SELECT;
import static dev.jera.scalar.Operator.SHIFT_RIGHT;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Type;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.Optional;

/** The operations that are not in the library, because they work on more types than its two. */
record Recipes(Builder out) {
  private static final int HIGHEST_WHOLE_POWER = 16;

  Atom signum(Atom x) {
    Atom zero = number(x, 0);
    Atom rest = x.primitive().isFloat() ? select(out.apply(EQUAL, x, zero), zero, x) : zero;
    return select(
        out.apply(LESS, zero, x),
        number(x, 1),
        select(out.apply(LESS, x, zero), number(x, -1), rest));
  }

  /** By squaring, in a loop unless the exponent is known. */
  Atom integerPower(Atom base, Atom exponent) {
    Atom one = number(base, 1);
    if (exponent instanceof Atom.Literal(Constant known) && known.bits() >= 0) {
      Atom result = known.bits() == 0 ? one : base;
      for (long bit = Long.highestOneBit(known.bits()) >> 1; bit != 0; bit >>= 1) {
        result = out.apply(MULTIPLY, result, result);
        result = (known.bits() & bit) == 0 ? result : out.apply(MULTIPLY, result, base);
      }
      return result;
    }
    Atom zeros = out.apply(LEADING_ZEROS, exponent);
    Atom digits = out.apply(SUBTRACT, number(zeros, base.primitive().bits()), zeros);
    return out.repeat(
            digits,
            List.of(one, base, exponent),
            (_, state) -> {
              Atom square = state.get(1);
              Atom odd = out.apply(EQUAL, out.apply(AND, state.get(2), one), one);
              return List.of(
                  out.apply(MULTIPLY, state.get(0), select(odd, square, one)),
                  out.apply(MULTIPLY, square, square),
                  out.apply(SHIFT_RIGHT, state.get(2), one));
            })
        .getFirst();
  }

  /** An {@code f32} to a small whole power, by products in {@code f64} that are rounded once. */
  Optional<Atom> wholePower(Atom base, Atom exponent) {
    double power = exponent instanceof Atom.Literal(Constant known) ? known.asDouble() : 0;
    if (power < 1 || power > HIGHEST_WHOLE_POWER || power != Math.rint(power)) {
      return Optional.empty();
    }
    Atom wide = integerPower(out.convert(Primitive.F64, base), Atom.of((long) power));
    return Optional.of(out.convert(Primitive.F32, wide));
  }

  /** Neighbouring floats of one sign have neighbouring bit patterns. */
  Atom nextAfter(Atom from, Atom to) {
    Primitive type = from.primitive();
    Primitive word = Primitive.named("i" + type.bits()).orElseThrow();
    Atom x = widen(from);
    Atom y = widen(to);
    Atom rising = out.apply(LESS, x, y);
    Atom outwards = out.apply(EQUAL, rising, out.apply(LESS, number(x, 0), x));
    Atom stepped =
        out.apply(
            ADD, reinterpret(word, from), select(outwards, Atom.of(word, 1), Atom.of(word, -1)));
    Atom least = select(rising, Atom.of(word, 1), Atom.of(word, (1L << (type.bits() - 1)) | 1));
    Atom next = reinterpret(type, select(out.apply(EQUAL, x, number(x, 0)), least, stepped));
    Atom apart = out.apply(OR, rising, out.apply(LESS, y, x));
    return select(apart, next, select(out.apply(EQUAL, x, x), to, from));
  }

  /** An {@code f16} as an {@code f32}, and anything else as it is. */
  Atom widen(Atom value) {
    return value.primitive() == Primitive.F16 ? out.convert(Primitive.F32, value) : value;
  }

  /** An {@code f32} that rounds to the same {@code f16} as the {@code f64} does. */
  Atom roundToOdd(Atom value) {
    Atom nearest = out.convert(Primitive.F32, value);
    Atom back = out.convert(Primitive.F64, nearest);
    Atom grew = out.apply(LESS, out.apply(ABS, value), out.apply(ABS, back));
    Atom bits =
        out.apply(SUBTRACT, reinterpret(Primitive.I32, nearest), out.convert(Primitive.I32, grew));
    Atom odd = reinterpret(Primitive.F32, out.apply(OR, bits, number(bits, 1)));
    return select(out.apply(EQUAL, back, value), nearest, odd);
  }

  private Atom reinterpret(Primitive type, Atom value) {
    return out.let("t", Type.of(type), new Operation(REINTERPRET, type, List.of(value)));
  }

  private Atom select(Atom condition, Atom then, Atom otherwise) {
    return out.apply(SELECT, condition, then, otherwise);
  }

  private static Atom number(Atom model, long value) {
    return Atom.of(model.primitive(), value);
  }
}
