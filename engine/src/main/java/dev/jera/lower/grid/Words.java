package dev.jera.lower.grid;

import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.literal;

import dev.jera.imp.Term;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Scalars of any type as {@code u32} words, which is what shuffles and status words carry. */
final class Words {
  private static final Term HALF = literal(Primitive.U64, Integer.SIZE);

  private Words() {}

  static int count(Primitive type) {
    return Math.ceilDiv(type.bytes(), Integer.BYTES);
  }

  static List<Term> split(List<? extends Term> values) {
    var words = new ArrayList<Term>();
    for (Term value : values) {
      Term bits = recast(value, unsigned(value.type()));
      words.add(convert(Primitive.U32, bits));
      if (count(value.type()) == 2) {
        words.add(convert(Primitive.U32, apply(Operator.SHIFT_RIGHT, bits, HALF)));
      }
    }
    return words;
  }

  static List<Term> join(List<Primitive> types, List<? extends Term> words) {
    Iterator<? extends Term> next = words.iterator();
    var values = new ArrayList<Term>();
    for (Primitive type : types) {
      Term bits = convert(unsigned(type), next.next());
      if (count(type) == 2) {
        Term high = apply(Operator.SHIFT_LEFT, convert(Primitive.U64, next.next()), HALF);
        bits = apply(Operator.OR, bits, high);
      }
      values.add(recast(bits, type));
    }
    return values;
  }

  private static Term recast(Term value, Primitive type) {
    return value.type().isFloat() || type.isFloat()
        ? new Term.Apply(Operator.REINTERPRET, type, List.of(value))
        : convert(type, value);
  }

  private static Primitive unsigned(Primitive type) {
    return switch (type) {
      case BOOL, I8, U8 -> Primitive.U8;
      case I16, U16, F16 -> Primitive.U16;
      case I32, U32, F32 -> Primitive.U32;
      case I64, U64, F64 -> Primitive.U64;
    };
  }
}
