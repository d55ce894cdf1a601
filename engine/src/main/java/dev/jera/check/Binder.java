package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A symbol that knows when it was bound. See Note [Births]. A global is born at 0. */
class Binder extends Symbol {
  int birth;

  Binder(String name, Symbol.Kind kind, Span span, int birth) {
    super(name, kind, span);
    this.birth = birth;
  }

  static boolean bornAfter(Symbol symbol, int mark) {
    return symbol instanceof Binder binder && binder.birth > mark;
  }

  /** Whether a symbol is a variable or an unknown size that belongs to what took the mark. */
  static boolean isValueBornAfter(Symbol symbol, int mark) {
    return (symbol instanceof Local || symbol instanceof UnknownSize) && bornAfter(symbol, mark);
  }

  /** A variable or a size parameter that the program names. */
  static final class Local extends Binder {
    boolean used;

    /** Whether its type is written, in which case so is whether a loop may consume it. */
    boolean annotated;

    /** The size that replaces it once it is out of scope, if it is bound to one. */
    @Nullable Term definition;

    Local(String name, Span span, int birth) {
      super(name, Symbol.Kind.LOCAL, span, birth);
    }
  }

  /** A size that is equal to no other, and that only running the program reveals. */
  static final class UnknownSize extends Binder {
    /** Completes "k is ...". */
    final String origin;

    UnknownSize(String name, Span span, int birth, String origin) {
      super(name, Symbol.Kind.LOCAL, span, birth);
      this.origin = origin;
    }
  }

  /** Stands for an argument or an existential size while two types are compared. */
  static final class Witness extends Binder {
    Witness(Symbol original, int birth) {
      super(original.name(), Symbol.Kind.LOCAL, original.span(), birth);
    }
  }

  /** A type parameter or an abstract type. */
  static final class TypeName extends Binder {
    final Lifting lifting;

    TypeName(String name, Symbol.Kind kind, Span span, int birth, Lifting lifting) {
      super(name, kind, span, birth);
      this.lifting = lifting;
    }
  }

  /** A size to be inferred. */
  static final class SizeVariable extends Binder {
    /** Names the size to someone who must be told that it cannot be inferred. */
    final String origin;

    @Nullable Term solution;

    SizeVariable(String name, Span span, int birth, String origin) {
      super(name, Symbol.Kind.LOCAL, span, birth);
      this.origin = origin;
    }
  }

  /** A type to be inferred, with what is known of it so far. */
  static final class TypeVariable extends Binder {
    @Nullable Type solution;
    Restriction restriction = Restriction.NONE;
    @Nullable Shape shape;

    /** Where it is compared with {@code ==}, if it is. */
    @Nullable Span compared;

    TypeVariable(String name, Span span, int birth) {
      super(name, Symbol.Kind.LOCAL, span, birth);
    }
  }

  /** The most that a type may be lifted, because it is {@code use}, as in "an array element". */
  record Restriction(Lifting lifting, String use, Span span) {
    static final Restriction NONE = new Restriction(Lifting.LIFTED, "", Span.NONE);
  }

  /** Part of a type, learnt from a use at {@code span}. */
  sealed interface Shape {
    Span span();
  }

  /** One of some primitive types. */
  record OneOf(Overload overload, Span span) implements Shape {}

  /** A record with at least these fields. */
  record HasFields(SortedMap<String, Type> fields, Span span) implements Shape {}

  /** A sum with at least these constructors. */
  record HasConstructors(SortedMap<String, List<Type>> constructors, Span span) implements Shape {}
}
