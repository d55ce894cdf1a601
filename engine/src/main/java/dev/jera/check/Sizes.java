package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Literal;
import dev.jera.typed.Selector;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Terms in their role as sizes. */
final class Sizes {
  /** A larger expression is not carried in types, which keeps checking linear. */
  private static final int MOST_NODES = 128;

  /**
   * The same for an expression with the sizes in its parts' types, which may hold others in turn.
   */
  private static final int MOST_BULK = 16 * MOST_NODES;

  private Sizes() {}

  static Term constant(Span span, long value) {
    return new Term.Scalar(span, new Literal.Whole(BigInteger.valueOf(value), null), Type.I64);
  }

  static Term of(Symbol symbol) {
    return new Term.Variable(symbol.span(), symbol, Type.I64);
  }

  static Term difference(Term left, Term right) {
    Term minus =
        new Term.Variable(
            right.span(),
            Builtins.MINUS,
            Builtins.operatorType(Type.I64, Type.I64),
            List.of(Type.I64),
            List.of());
    return new Term.Apply(right.span(), minus, List.of(left, right), true, Type.I64);
  }

  /** The size without what does not affect its value, or what it is solved to. */
  static Term resolve(Term size) {
    while (true) {
      if (size instanceof Term.Variable variable
          && variable.symbol() instanceof Binder.SizeVariable unknown
          && unknown.solution != null) {
        size = unknown.solution;
      } else if (size instanceof Term.Attributed attributed
          && !attributed.attribute().replacesValue()) {
        size = attributed.body();
      } else if (size instanceof Term.Assert assertion) {
        size = assertion.body();
      } else {
        return size;
      }
    }
  }

  /** The symbol that a size is, if it is no more than one. */
  static @Nullable Symbol symbol(Term size) {
    return resolve(size) instanceof Term.Variable variable ? variable.symbol() : null;
  }

  static Binder.@Nullable SizeVariable unsolved(Term size) {
    return symbol(size) instanceof Binder.SizeVariable variable ? variable : null;
  }

  static boolean is(@Nullable Term term, long value) {
    return term != null
        && resolve(term) instanceof Term.Scalar scalar
        && scalar.literal() instanceof Literal.Whole whole
        && whole.value().equals(BigInteger.valueOf(value));
  }

  /** Whether a term may stand in a type: it is small, binds nothing and consumes nothing. */
  static boolean isExpressible(Term term) {
    return !isLarge(term) && isPlain(term);
  }

  static boolean isLarge(Term term) {
    return weight(term) >= MOST_NODES || bulk(term, 0) >= MOST_BULK;
  }

  /** The number of nodes in an expression, counted only as far as a large one has. */
  static int weight(Term term) {
    return count(term, 0);
  }

  private static int count(Term term, int counted) {
    int total = counted + 1;
    List<Term> operands = Operands.of(resolve(term));
    for (int i = 0; i < operands.size() && total < MOST_NODES; i++) {
      total = count(operands.get(i), total);
    }
    return total;
  }

  private static int bulk(Term term, int counted) {
    Term size = resolve(term);
    int total = counted + 1;
    for (Term part : Lists.concat(Operands.of(size), Types.sizes(size.type()))) {
      total = total < MOST_BULK ? bulk(part, total) : total;
    }
    return total;
  }

  private static boolean isPlain(Term term) {
    Node node = node(term);
    return node != null
        && !(term instanceof Term.Apply apply && consumes(apply))
        && node.operands.stream().allMatch(Sizes::isPlain);
  }

  private static boolean consumes(Term.Apply apply) {
    return Types.arrows(apply.function().type()).stream().anyMatch(arrow -> arrow.consumed().any());
  }

  /** Whether two sizes are the same expression. */
  static boolean same(Term left, Term right) {
    return alike(left, right, Sizes::same);
  }

  /** Whether two sizes have the same outermost form, and operands that pass a test in pairs. */
  static boolean alike(Term left, Term right, BiPredicate<Term, Term> test) {
    Node first = node(left);
    Node second = node(right);
    if (first == null || second == null) {
      return resolve(left).span().equals(resolve(right).span())
          && FreeSymbols.of(left).equals(FreeSymbols.of(right));
    }
    if (!first.form.equals(second.form) || first.operands.size() != second.operands.size()) {
      return false;
    }
    for (int i = 0; i < first.operands.size(); i++) {
      if (!test.test(first.operands.get(i), second.operands.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** The outermost level of an expression: something to compare with {@code equals}. */
  private record Node(Object form, List<Term> operands) {}

  /** Null for a term that binds a name, updates an array, or may have its value replaced. */
  private static @Nullable Node node(Term term) {
    Term size = resolve(term);
    Object form =
        switch (size) {
          case Term.Scalar it ->
              it.literal() instanceof Literal.Whole whole ? whole.value() : it.literal();
          case Term.Text it -> List.of(it.text());
          case Term.Variable it -> it.symbol();
          case Term.Hole it -> it.span();
          case Term.Product it -> List.copyOf(it.fields().keySet());
          case Term.Range it -> it.kind();
          case Term.Constructor it -> "#" + it.name();
          case Term.Select it -> form(it.selector());
          case Term.Array _,
              Term.Apply _,
              Term.Negate _,
              Term.Not _,
              Term.Coerce _,
              Term.If _,
              Term.Assert _ ->
              size.getClass();
          case Term.Attributed _,
              Term.Update _,
              Term.Lambda _,
              Term.Let _,
              Term.Loop _,
              Term.Match _,
              Term.Measure _,
              Term.Remember _ ->
              null;
        };
    return form == null ? null : new Node(form, Operands.of(size));
  }

  private static String form(Selector selector) {
    return switch (selector) {
      case Selector.Field field -> "." + field.name();
      case Selector.Index index ->
          Lists.map(
                  index.subscripts(),
                  subscript ->
                      subscript instanceof Selector.Slice slice
                          ? (slice.start() == null ? ":" : "i:")
                              + (slice.end() == null ? ":" : "j:")
                          : "i")
              .toString();
    };
  }

  /** Whether a size has the same value wherever it is computed. See Note [Fickle sizes]. */
  static boolean isSteady(Term size) {
    return switch (size) {
      case Term.Scalar _ -> true;
      case Term.Variable name -> name.types().isEmpty() && name.sizes().isEmpty();
      case Term.Select select ->
          select.selector() instanceof Selector.Field && isSteady(select.target());
      case Term.Negate negate -> isSteady(negate.operand());
      case Term.Remember remembered -> isSteady(remembered.value());
      case Term.Apply apply ->
          apply.function() instanceof Term.Variable function
              && (function.symbol().kind() == Symbol.Kind.INTRINSIC
                  || function.symbol().span().source().isBuiltIn())
              && apply.arguments().stream()
                  .allMatch(
                      argument ->
                          isSteady(argument)
                              && (function.symbol().name().equals("length")
                                  || (argument.type() instanceof Type.Scalar scalar
                                      && !scalar.primitive().isFloat())));
      default -> false;
    };
  }
}
