package dev.jera.differentiate;

import dev.jera.core.Atom;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The builder of a reverse sweep, which remembers how and how deep each variable was bound. */
final class Notebook extends Algebra {
  private final Map<Atom, Integer> depths = new HashMap<>();
  private final Map<Atom, Operation> operations = new HashMap<>();
  private final Map<Variable, Expression> views = new HashMap<>();
  private int depth;

  @Override
  public void emit(Statement statement) {
    super.emit(statement);
    declare(statement.results());
    if (statement.expression() instanceof Operation operation) {
      operations.put(statement.result(), operation);
    }
  }

  /** Notes variables that the current scope binds other than by a statement. */
  void declare(List<Variable> variables) {
    variables.forEach(variable -> depths.put(variable, depth));
  }

  /** The statements that the action writes, in a scope that has adjoints of its own. */
  List<Statement> deeper(Runnable action) {
    depth++;
    List<Statement> statements = scope(action);
    depth--;
    return statements;
  }

  int depth(Atom atom) {
    return depths.getOrDefault(atom, 0);
  }

  Optional<Operation> operation(Atom atom) {
    return Optional.ofNullable(operations.get(atom));
  }

  /** A slice or a transposition has no adjoint. What it gets goes to the array that it views. */
  void noteView(Statement statement) {
    views.put(statement.result(), statement.expression());
  }

  Optional<Expression> view(Variable variable) {
    return Optional.ofNullable(views.get(variable));
  }

  /** The array under any number of views. */
  Variable root(Variable variable) {
    return switch (views.get(variable)) {
      case Index index -> root(index.array());
      case Transpose transpose -> root(transpose.array());
      case null, default -> variable;
    };
  }
}
