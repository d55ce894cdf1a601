package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Origin;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Supplier;

/**
 * A builder that folds operations on literals, so that constants stay known, and that knows where
 * in the user's code it is and which checks are wanted there.
 */
final class Emitter extends Builder {
  static final Atom ZERO = Atom.of(0);
  static final Atom ONE = Atom.of(1);
  static final Atom TRUE = Atom.of(true);
  static final Atom FALSE = Atom.of(false);

  private static final long MOST_STATEMENTS = 1_000_000;
  private static final long STEPS_PER_STATEMENT = 32;

  private long steps;
  private Context context = Context.DEFAULT;
  private Span site = Span.NONE;

  /** The atoms that are known not to be negative at this point, oldest first. */
  private SequencedSet<Atom> sizes = new LinkedHashSet<>();

  @Override
  public void emit(Statement statement) {
    steps += STEPS_PER_STATEMENT;
    spend();
    statement.results().forEach(result -> sizes.addAll(result.shape()));
    super.emit(statement);
  }

  /** Counts one step of unfolding. A few lines can ask for more than any machine holds. */
  void spend() {
    if (++steps > STEPS_PER_STATEMENT * MOST_STATEMENTS) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT,
          site,
          "unfolding the program's function values takes more than %s operations; a loop may do what this nest of functions does"
              .formatted(MOST_STATEMENTS));
    }
  }

  @Override
  public List<Statement> scope(Runnable action) {
    int known = sizes.size();
    List<Statement> statements = super.scope(action);
    while (sizes.size() > known) {
      sizes.removeLast();
    }
    return statements;
  }

  /** Like {@link #scope}, for code that will also run where the present facts do not hold. */
  List<Statement> isolate(Runnable action) {
    SequencedSet<Atom> outer = sizes;
    sizes = new LinkedHashSet<>();
    try {
      return scope(action);
    } finally {
      sizes = outer;
    }
  }

  Context context() {
    return context;
  }

  <T> T within(Context inner, Supplier<T> action) {
    Context outer = context;
    context = inner;
    try {
      return action.get();
    } finally {
      context = outer;
    }
  }

  /** The innermost place in the user's code. */
  Span site() {
    return site;
  }

  /** Attributes the action's checks to a place, unless that is in the prelude. */
  <T> T at(Span span, Supplier<T> action) {
    Span outer = site;
    site = span.source().isBuiltIn() || span.equals(Span.NONE) ? outer : span;
    try {
      return action.get();
    } finally {
      site = outer;
    }
  }

  Origin origin() {
    return new Origin(site, context.hints());
  }

  Rejection reject(String message) {
    return new Rejection(Diagnostic.Kind.TYPE, site, message);
  }

  void require(Atom condition, Fault.Kind kind, String template, Atom... values) {
    if (!condition.equals(TRUE) && context.checks(kind)) {
      check(condition, new Fault(kind, site, template), List.of(values));
    }
  }

  void assumeSize(Atom size) {
    sizes.add(size);
  }

  Atom requireSize(Atom size) {
    require(notNegative(size), Fault.Kind.SIZE, "an array cannot have the negative size {}", size);
    assumeSize(size);
    return size;
  }

  Atom notNegative(Atom number) {
    return sizes.contains(number)
        ? TRUE
        : compute(Operator.LESS_OR_EQUAL, Atom.of(number.primitive(), 0), number);
  }

  Atom compute(Operator operator, Atom... operands) {
    return compute(
        operator,
        operator.resultType(operands[operator.typedOperand()].primitive()),
        List.of(operands));
  }

  Atom compute(Operator operator, Primitive type, List<Atom> operands) {
    List<Constant> constants = new ArrayList<>();
    for (Atom operand : operands) {
      if (operand instanceof Atom.Literal(Constant constant)) {
        constants.add(constant);
      }
    }
    if (constants.size() == operands.size() && isDefined(operator, constants.getLast())) {
      return Atom.of(Arithmetic.apply(operator, type, constants));
    }
    return let("t", Type.of(type), new Expression.Operation(operator, type, operands));
  }

  private static boolean isDefined(Operator operator, Constant right) {
    return !operator.isPartial(right.type())
        || (operator == Operator.POWER ? right.bits() >= 0 : right.bits() != 0);
  }

  Atom cast(Primitive type, Atom value) {
    return value.primitive() == type ? value : compute(Operator.CONVERT, type, List.of(value));
  }

  Atom add(Atom left, Atom right) {
    return left.equals(ZERO)
        ? right
        : right.equals(ZERO) ? left : compute(Operator.ADD, left, right);
  }

  Atom subtract(Atom left, Atom right) {
    return right.equals(ZERO) ? left : compute(Operator.SUBTRACT, left, right);
  }

  Atom multiply(Atom left, Atom right) {
    return right.equals(ONE) ? left : compute(Operator.MULTIPLY, left, right);
  }

  /** Not for floats, which may differ from themselves. */
  Atom equal(Atom left, Atom right) {
    return left.equals(right) ? TRUE : compute(Operator.EQUAL, left, right);
  }

  Atom less(Atom left, Atom right) {
    return compute(Operator.LESS, left, right);
  }

  Atom not(Atom condition) {
    return compute(Operator.NOT, condition);
  }

  Atom and(Atom left, Atom right) {
    return left.equals(TRUE)
        ? right
        : right.equals(TRUE) ? left : compute(Operator.AND, left, right);
  }

  Atom or(Atom left, Atom right) {
    if (left.equals(TRUE) || right.equals(FALSE)) {
      return left;
    }
    return right.equals(TRUE) || left.equals(FALSE) ? right : compute(Operator.OR, left, right);
  }

  Atom select(Atom condition, Atom then, Atom otherwise) {
    if (condition instanceof Atom.Literal) {
      return condition.equals(TRUE) ? then : otherwise;
    }
    return compute(Operator.SELECT, condition, then, otherwise);
  }

  Value slice(Value array, List<Subscript> subscripts) {
    return array.map(leaf -> slice((Variable) leaf, subscripts));
  }

  Value row(Value array, Atom index) {
    return slice(array, List.of(new Subscript.At(index)));
  }

  /** An array of zeros, or one zero. */
  Atom zeros(Primitive primitive, List<Atom> shape) {
    return replicate(shape, Atom.of(primitive, 0));
  }
}
