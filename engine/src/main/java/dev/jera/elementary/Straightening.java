package dev.jera.elementary;

import static dev.jera.scalar.Operator.SELECT;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;

/**
 * Inlines every call in a library function, and turns its branches into selections. Only a branch
 * around a loop stays, which is how the library marks a case as rare.
 */
final class Straightening extends Rewriter {
  private final Map<String, Definition> definitions;

  private Straightening(CoreProgram program) {
    super(new Builder());
    definitions = program.byName();
  }

  /** The program's one entry point, alone. */
  static CoreProgram run(CoreProgram program) {
    var pass = new Straightening(program);
    Definition entry = pass.named(program.entryPoints().getFirst().definition());
    return new CoreProgram(List.of(pass.definition(entry)), program.entryPoints());
  }

  private Definition named(String name) {
    return requireNonNull(definitions.get(name));
  }

  @Override
  public void statement(Statement old) {
    switch (old.expression()) {
      case Call call -> {
        Definition callee = named(call.function());
        replace(callee.parameters(), atoms(call.arguments()));
        replace(old.results(), inline(callee.body()));
      }
      case If branch -> replace(old.results(), choose((If) expression(branch)));
      default -> super.statement(old);
    }
  }

  private List<Variable> choose(If branch) {
    List<Statement> both =
        Lists.concat(branch.then().statements(), branch.otherwise().statements());
    if (both.stream().anyMatch(statement -> statement.expression() instanceof Loop)) {
      return out.branch(branch.condition(), branch.then(), branch.otherwise());
    }
    both.forEach(out::emit);
    return Lists.zip(
        branch.then().results(),
        branch.otherwise().results(),
        (Atom a, Atom b) -> out.apply(SELECT, branch.condition(), a, b));
  }
}
