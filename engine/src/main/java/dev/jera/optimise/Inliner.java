package dev.jera.optimise;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Call;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Replaces calls as the {@link InliningPlan} says, and uses of constants by what simplification has
 * found out about them. It expands from the definitions that stay, so each statement of the output
 * is written once, however long the chain of calls that it comes through.
 */
final class Inliner extends Rewriter {
  /** The most elements in a constant's literals that are written out at each use. */
  private static final int SHORT_TABLE = 16;

  private final InliningPlan plan;
  private final Map<String, Definition> constants;

  private Inliner(InliningPlan plan, Map<String, Definition> constants) {
    super(new Builder());
    this.plan = plan;
    this.constants = constants;
  }

  static CoreProgram run(
      CoreProgram program, boolean wholeKernels, UnaryOperator<Definition> simplify) {
    var graph = new CallGraph(program);
    var plan = new InliningPlan(graph, wholeKernels);
    var constants = new HashMap<String, Definition>();
    var kept = new ArrayList<Definition>();
    for (CallGraph.Node node : graph.nodes()) {
      if (plan.inlined(node.name()).isEmpty()) {
        kept.add(simplify.apply(new Inliner(plan, constants).definition(node.definition())));
        if (node.definition().kind() == Definition.Kind.CONSTANT) {
          constants.put(node.name(), kept.getLast());
        }
      }
    }
    return new CoreProgram(kept, program.entryPoints());
  }

  @Override
  public void statement(Statement old) {
    if (!(old.expression() instanceof Call call)) {
      super.statement(old);
      return;
    }
    Definition constant = constants.get(call.function());
    Optional<Definition> callee =
        constant != null && isLiteral(constant.body())
            ? Optional.of(constant)
            : plan.inlined(call.function());
    if (callee.isPresent()) {
      replace(callee.get().parameters(), atoms(call.arguments()));
      replace(old.results(), inline(callee.get().body()));
    } else if (constant != null) {
      useConstant(old, constant.body().results());
    } else {
      super.statement(old);
    }
  }

  /** Keeps the call, but puts literals in the place of the results that are known. */
  private void useConstant(Statement old, List<Atom> values) {
    var results = new ArrayList<Variable>();
    for (int k = 0; k < values.size(); k++) {
      results.add(bind(old.results().get(k)));
      if (values.get(k) instanceof Literal known) {
        replace(old.results().get(k), known);
      }
    }
    out.emit(new Statement(results, old.expression()));
  }

  private static boolean isLiteral(Body body) {
    int elements = 0;
    for (Statement statement : body.statements()) {
      if (!(statement.expression() instanceof ArrayOf literal) || literal.row().rank() > 0) {
        return false;
      }
      elements += literal.rows().size();
    }
    return elements <= SHORT_TABLE;
  }
}
