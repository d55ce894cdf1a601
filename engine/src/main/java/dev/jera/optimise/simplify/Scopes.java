package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Effects;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A builder that remembers what it has written. It gives the definition of a variable, reuses an
 * expression that is already in scope, and writes a total one outside the loops that it does not
 * depend on.
 */
final class Scopes extends Builder {
  private static final class Frame {
    final boolean repeats;

    /** How often the scope runs each time that the one around it does, if that is known. */
    @Nullable Atom trips;

    /** Whether it has a check that stays only as long as what it guards. */
    boolean guards;

    final List<Statement> statements = new ArrayList<>();
    final List<Runnable> undo = new ArrayList<>();

    Frame(boolean repeats) {
      this.repeats = repeats;
    }
  }

  /** Where a variable is bound: in which frame, and as the how-manieth. */
  private record Place(int depth, int serial, @Nullable Statement statement) {}

  private final List<Frame> frames = new ArrayList<>();
  private final Map<Variable, Place> places = new HashMap<>();
  private final Map<Expression, List<Variable>> available = new HashMap<>();
  private int serial;
  private int derivatives;

  @Override
  public void emit(Statement statement) {
    emit(statement, frames.size() - 1);
  }

  private void emit(Statement statement, int depth) {
    frames.get(depth).statements.add(statement);
    frames.get(depth).guards |=
        statement.expression() instanceof Check check && Effects.guardsOnly(check);
    for (Variable result : statement.results()) {
      places.put(result, new Place(depth, serial++, statement));
    }
  }

  /** A scope that may run many times. */
  @Override
  public List<Statement> scope(Runnable action) {
    return scope(true, action);
  }

  List<Statement> scope(boolean repeats, Runnable action) {
    var frame = new Frame(repeats);
    frames.add(frame);
    action.run();
    frames.removeLast();
    frame.undo.reversed().forEach(Runnable::run);
    return frame.statements;
  }

  /** Rewrites a function that is yet to be differentiated. */
  <T> T differentiated(Supplier<T> rewrite) {
    derivatives++;
    T result = rewrite.get();
    derivatives--;
    return result;
  }

  boolean isDifferentiated() {
    return derivatives > 0;
  }

  /**
   * Whether a total statement may run where a branch kept it from running. Under a derivative, an
   * unused infinity would still make a gradient NaN.
   */
  boolean maySpeculate(Statement statement) {
    return !isDifferentiated()
        || statement.results().stream().noneMatch(result -> result.primitive().isFloat());
  }

  /** Notes that the current scope runs as often as the bound says, if that is positive. */
  void countTo(Atom bound) {
    frames.getLast().trips = bound;
  }

  /** Writes a check outside the counted loops that it does not depend on, for when they run. */
  void checkEarly(Check check) {
    int needed = depth(check.condition());
    for (Atom value : check.values()) {
      needed = Math.max(needed, depth(value));
    }
    Atom passes = check.condition();
    int depth = frames.size() - 1;
    while (depth > needed && frames.get(depth).trips != null) {
      Atom trips = Objects.requireNonNull(frames.get(depth).trips);
      if (!(trips instanceof Literal(Constant count) && count.bits() > 0)) {
        Atom idle = outside(Operator.LESS_OR_EQUAL, trips, Atom.of(trips.primitive(), 0));
        passes = outside(Operator.OR, passes, idle);
        needed = Math.max(needed, depth(passes));
      }
      depth--;
    }
    emit(new Statement(List.of(), new Check(passes, check.fault(), check.values())), depth);
  }

  /**
   * The same division outside the loops that it does not depend on, if there are any. It takes 1
   * for a divisor of 0, since the loops may not run. It passes no check, which would then seem
   * unneeded.
   */
  Atom divideEarly(Atom result) {
    Statement statement = statement(result);
    if (statement == null
        || !(statement.expression()
            instanceof Operation(Operator operator, Primitive type, var old))
        || operator == Operator.POWER
        || Effects.isTotal(statement.expression())) {
      return result;
    }
    int depth = outsideLoops(statement, old);
    if (depth >= depth(result)
        || Lists.drop(frames, depth + 1).stream().anyMatch(frame -> frame.guards)) {
      return result;
    }
    Atom isZero = outside(Operator.EQUAL, old.getLast(), Atom.of(type, 0));
    List<Atom> operands =
        List.of(old.getFirst(), outside(Operator.SELECT, isZero, Atom.of(type, 1), old.getLast()));
    var early =
        new Statement(List.of(new Variable("t", type)), new Operation(operator, type, operands));
    offer(early, true, operands);
    return early.result();
  }

  /** An operation that must not be simplified by what holds inside the current scope. */
  private Atom outside(Operator operator, Atom... operands) {
    Primitive type = operator.resultType(operands[operator.typedOperand()].primitive());
    return share(
        "t", Type.of(type), new Operation(operator, type, List.of(operands)), List.of(operands));
  }

  /** Notes a variable as a parameter of the next scope. A statement may yet bind it. */
  void declare(Variable variable) {
    places.put(variable, new Place(frames.size(), serial++, null));
  }

  /** Changes a table until the current scope ends. */
  <K, V> void remember(Map<K, V> table, K key, V value) {
    V old = table.put(key, value);
    frames.getLast().undo.add(() -> table.compute(key, (_, _) -> old));
  }

  /** The result of an equal expression in scope, or else of a new statement. */
  Variable share(String name, Type type, Expression expression, List<Atom> operands) {
    List<Variable> known = available.get(expression);
    if (known == null) {
      known = List.of(new Variable(name, type));
      offer(new Statement(known, expression), Effects.isTotal(expression), operands);
    }
    return known.getFirst();
  }

  @Nullable List<Variable> find(Expression expression) {
    return available.get(expression);
  }

  /** Writes a statement, and lets later ones reuse it. */
  void offer(Statement statement, boolean total, List<Atom> operands) {
    int depth =
        total && maySpeculate(statement) ? outsideLoops(statement, operands) : frames.size() - 1;
    emit(statement, depth);
    available.put(statement.expression(), statement.results());
    frames.get(depth).undo.add(() -> available.remove(statement.expression()));
  }

  /** Lets later statements in the current scope find the results by the key. */
  void offer(Expression key, List<Variable> results) {
    remember(available, key, results);
  }

  /** The frame around the outermost loop that binds nothing which the statement needs. */
  private int outsideLoops(Statement statement, List<Atom> operands) {
    int depth = 0;
    for (Atom operand : operands) {
      depth = Math.max(depth, depth(operand));
    }
    for (Variable result : statement.results()) {
      for (Atom size : result.shape()) {
        depth = statement.results().contains(size) ? depth : Math.max(depth, depth(size));
      }
    }
    while (depth + 1 < frames.size() && !frames.get(depth + 1).repeats) {
      depth++;
    }
    return depth;
  }

  @Nullable Statement statement(Atom atom) {
    return atom instanceof Variable variable ? place(variable).statement() : null;
  }

  @Nullable Expression definition(Atom atom) {
    Statement statement = statement(atom);
    return statement == null ? null : statement.expression();
  }

  /** The operands, if the operator defines the atom. Otherwise none. */
  List<Atom> operands(Operator operator, Atom atom) {
    return definition(atom) instanceof Operation operation && operation.operator() == operator
        ? operation.operands()
        : List.of();
  }

  /** Whether the current scope may run many times for each time that the atom is bound. */
  boolean repeatsSince(Atom atom) {
    return Lists.drop(frames, depth(atom) + 1).stream().anyMatch(frame -> frame.repeats);
  }

  /** Whether an atom from a scope that has just ended is still in scope. */
  boolean survives(Atom atom) {
    return depth(atom) < frames.size();
  }

  /** Orders the atoms in scope so that each comes after all that it is computed from. */
  long order(Atom atom) {
    return atom instanceof Variable variable
        ? ((long) place(variable).depth() << Integer.SIZE) + place(variable).serial()
        : -1;
  }

  private int depth(Atom atom) {
    return atom instanceof Variable variable ? place(variable).depth() : 0;
  }

  private Place place(Variable variable) {
    return Objects.requireNonNull(places.get(variable), variable.name());
  }
}
