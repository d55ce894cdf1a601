package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What no Futhark source can declare: the primitive types and the overloaded operators. */
final class Builtins {
  static final Symbol MINUS = intrinsic("-");

  private static final Map<String, Overload> OVERLOADS = new LinkedHashMap<>();
  private static final List<String> ORDERINGS = List.of("<", "<=", ">", ">=");
  private static final List<String> EQUALITIES = List.of("==", "!=");
  private static final List<String> CONNECTIVES = List.of("&&", "||");

  static {
    List.of("+", "-", "*", "/", "%", "**").forEach(name -> OVERLOADS.put(name, Overload.NUMBER));
    List.of("//", "%%", "&", "|", "^", "<<", ">>")
        .forEach(name -> OVERLOADS.put(name, Overload.INTEGER));
    ORDERINGS.forEach(name -> OVERLOADS.put(name, Overload.PRIMITIVE));
  }

  private Builtins() {}

  static Member.Structure structure() {
    var structure = new Member.Structure();
    for (Primitive primitive : Primitive.values()) {
      structure
          .types()
          .put(primitive.toString(), Abbreviation.of(new Type.Scalar(primitive), Lifting.UNLIFTED));
    }
    Symbol parameter =
        new Binder.TypeName("t", Symbol.Kind.LOCAL, Span.NONE, 0, Lifting.SIZE_LIFTED);
    Type operand = new Type.Named(parameter);
    for (String name : Lists.concat(OVERLOADS.keySet(), EQUALITIES)) {
      Type result = ORDERINGS.contains(name) || EQUALITIES.contains(name) ? Type.BOOL : operand;
      Symbol symbol = name.equals(MINUS.name()) ? MINUS : intrinsic(name);
      structure
          .terms()
          .put(
              name,
              new Member.Value(
                  symbol, List.of(parameter), List.of(), operatorType(operand, result)));
    }
    for (String name : CONNECTIVES) {
      structure
          .terms()
          .put(name, new Member.Value(intrinsic(name), operatorType(Type.BOOL, Type.BOOL)));
    }
    return structure;
  }

  static Type operatorType(Type operand, Type result) {
    return new Type.Function(
        null,
        operand,
        Uniqueness.NONE,
        new Type.Function(null, operand, Uniqueness.NONE, result, Uniqueness.NONE),
        Uniqueness.NONE);
  }

  static @Nullable Overload overload(Symbol symbol) {
    return symbol.kind() == Symbol.Kind.INTRINSIC ? OVERLOADS.get(symbol.name()) : null;
  }

  static boolean isEquality(Symbol symbol) {
    return symbol.kind() == Symbol.Kind.INTRINSIC && EQUALITIES.contains(symbol.name());
  }

  /** Whether a name is {@code &&} or {@code ||}, which cannot be redefined. */
  static boolean isConnective(String name) {
    return CONNECTIVES.contains(name);
  }

  private static Symbol intrinsic(String name) {
    return new Symbol(name, Symbol.Kind.INTRINSIC, Span.NONE);
  }
}
