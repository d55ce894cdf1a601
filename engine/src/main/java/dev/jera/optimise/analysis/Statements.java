package dev.jera.optimise.analysis;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.core.Work;
import dev.jera.scalar.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Searches and measures of statements, at any depth. */
public final class Statements {
  private Statements() {}

  /** Visits each statement, and then those inside it. */
  public static void forEach(List<Statement> statements, Consumer<Statement> visit) {
    new Walker() {
      @Override
      public void statement(Statement statement) {
        visit.accept(statement);
        if (!(statement.expression() instanceof Operation)) {
          expression(statement.expression());
        }
      }
    }.statements(statements);
  }

  public static int count(List<Statement> statements, Predicate<Expression> test) {
    int[] count = {0};
    forEach(statements, statement -> count[0] += test.test(statement.expression()) ? 1 : 0);
    return count[0];
  }

  public static int count(List<Statement> statements) {
    return count(statements, _ -> true);
  }

  public static boolean contain(List<Statement> statements, Predicate<Expression> test) {
    return count(statements, test) > 0;
  }

  /** Whether the time that the expression takes depends on more than its text. */
  public static boolean repeats(Expression expression) {
    return switch (expression) {
      case Parallel _, Loop _, Copy _, Concatenate _, Derivative _, CustomAdjoint _ -> true;
      case Call call -> !call.arguments().isEmpty();
      default -> false;
    };
  }

  /** Whether the statements are known to take no more than so many simple operations. */
  public static boolean costAtMost(List<Statement> statements, long limit) {
    var once = new Parallel(Level.OPEN, List.of(), statements, List.of(), Origin.NONE);
    return statements.size() <= limit && Work.ofPoint(once).atMost(limit + 1);
  }

  /** Whether a {@code Parallel} has yet to be placed, and does nothing but collect. */
  public static boolean isMap(Parallel parallel) {
    return parallel.level() == Level.OPEN
        && parallel.sinks().stream().allMatch(Sink.Collect.class::isInstance)
        && !parallel.scans();
  }

  /** The statements that the values depend on, with the checks that may guard them. */
  public static Body slice(List<Statement> statements, List<Atom> values) {
    return slice(statements, values, false);
  }

  /** The same with every check, for a copy of the statements that may come to replace them. */
  public static Body checkedSlice(List<Statement> statements, List<Atom> values) {
    return slice(statements, values, true);
  }

  private static Body slice(List<Statement> statements, List<Atom> values, boolean allChecks) {
    Set<Variable> needed = FreeVariables.in(walker -> walker.atoms(values));
    var kept = new ArrayList<Statement>();
    boolean guarded = allChecks;
    for (Statement statement : statements.reversed()) {
      if (statement.expression() instanceof Check
          ? guarded
          : statement.results().stream().anyMatch(needed::contains)) {
        kept.add(statement);
        needed.addAll(FreeVariables.of(statement));
        guarded |= !Effects.isTotal(statement.expression());
      }
    }
    return new Body(kept.reversed(), values);
  }

  /** Whether the atom is the given whole number. */
  public static boolean is(Atom atom, long number) {
    return atom instanceof Literal(Constant value)
        && value.equals(Constant.ofNumber(value.type(), number));
  }

  /** The indices that the subscripts start with. */
  public static List<Atom> leadingIndices(List<Subscript> subscripts) {
    var indices = new ArrayList<Atom>();
    while (indices.size() < subscripts.size()
        && subscripts.get(indices.size()) instanceof Subscript.At(Atom index)) {
      indices.add(index);
    }
    return indices;
  }
}
