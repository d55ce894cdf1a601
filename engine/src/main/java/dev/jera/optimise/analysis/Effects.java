package dev.jera.optimise.analysis;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What keeps a statement in its place, or alive, besides its results. */
public final class Effects {
  private final Set<String> asserting = new HashSet<>();
  private final Set<String> constants = new HashSet<>();

  public Effects(CoreProgram program) {
    var callers = new HashMap<String, List<String>>();
    var pending = new ArrayDeque<String>();
    for (Definition definition : program.definitions()) {
      if (definition.kind() == Definition.Kind.CONSTANT) {
        constants.add(definition.name());
      }
      Statements.forEach(
          definition.body().statements(),
          statement -> {
            if (statement.expression() instanceof Call call) {
              callers
                  .computeIfAbsent(call.function(), _ -> new ArrayList<>())
                  .add(definition.name());
            } else if (asserts(statement.expression())) {
              pending.add(definition.name());
            }
          });
    }
    while (!pending.isEmpty()) {
      String function = pending.remove();
      if (asserting.add(function)) {
        pending.addAll(callers.getOrDefault(function, List.of()));
      }
    }
  }

  /** Whether the expression is an assertion, or a call that may reach one. */
  public boolean asserts(Expression expression) {
    return switch (expression) {
      case Check check -> check.fault().kind() == Fault.Kind.ASSERTION;
      case Call call -> asserting.contains(call.function());
      default -> false;
    };
  }

  public boolean isConstant(Call call) {
    return constants.contains(call.function());
  }

  /** Whether the check may go, once what it guards has gone. One that is sure to fail stays. */
  public static boolean guardsOnly(Check check) {
    Fault.Kind kind = check.fault().kind();
    return check.condition() instanceof Variable
        && (kind == Fault.Kind.INDEX || kind == Fault.Kind.DIVISION);
  }

  /** Whether the expression may run anywhere, with no check or branch to protect it. */
  public static boolean isTotal(Expression expression) {
    return switch (expression) {
      case Operation(Operator operator, Primitive type, List<Atom> operands) ->
          !operator.isPartial(type)
              || (operands.getLast() instanceof Literal(Constant value) && value.bits() > 0);
      case Transpose _ -> true;
      case ArrayOf literal -> literal.row().rank() == 0;
      default -> false;
    };
  }
}
