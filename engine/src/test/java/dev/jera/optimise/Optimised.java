package dev.jera.optimise;

import dev.jera.check.Checker;
import dev.jera.check.Importer;
import dev.jera.core.CoreProgram;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Stage;
import dev.jera.core.Statement;
import dev.jera.core.Target;
import dev.jera.core.Verifier;
import dev.jera.diagnostic.Source;
import dev.jera.elaborate.Elaborator;
import dev.jera.optimise.analysis.Statements;
import dev.jera.ownership.Ownership;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A small program after the optimiser and the ownership pass, to ask about its structure. */
public record Optimised(CoreProgram program) {
  public static Optimised from(String source) {
    CoreProgram fused = Optimiser.fuse(Optimiser.inline(elaborate(source), Target.cpu(true)));
    Verifier.verify(fused, Stage.ELABORATED);
    return owned(fused);
  }

  /** The program as the interpreter gets it. */
  public static Optimised unoptimised(String source) {
    return owned(elaborate(source));
  }

  private static Optimised owned(CoreProgram program) {
    CoreProgram owned = Ownership.run(program);
    Verifier.verify(owned, Stage.ELABORATED);
    return new Optimised(owned);
  }

  static CoreProgram elaborate(String source) {
    return Elaborator.run(
        Checker.check(new Source("test.fut", source), Importer.NONE, _ -> {}), false, Map.of());
  }

  public int count(Class<? extends Expression> kind) {
    return Statements.count(statements(), kind::isInstance);
  }

  int count(Operator operator) {
    return Statements.count(
        statements(),
        one -> one instanceof Operation operation && operation.operator() == operator);
  }

  /** How many of a kind stand within a loop or a parallel construct. */
  public int countRepeated(Class<? extends Expression> kind) {
    List<Statement> loops =
        Lists.filter(
            statements(),
            one -> one.expression() instanceof Loop || one.expression() instanceof Parallel);
    return Statements.count(loops, kind::isInstance)
        - Lists.filter(loops, one -> kind.isInstance(one.expression())).size();
  }

  /** Each parallel construct in the order of the text, as the initials of its sinks. */
  String sinks() {
    var found = new ArrayList<String>();
    Statements.forEach(
        statements(),
        statement -> {
          if (statement.expression() instanceof Parallel parallel) {
            found.add(
                String.join(
                    "",
                    Lists.map(
                        parallel.sinks(),
                        sink -> sink.getClass().getSimpleName().substring(0, 1))));
          }
        });
    return String.join(" ", found);
  }

  <E extends Expression> E first(Class<E> kind) {
    var found = new ArrayList<Expression>();
    Statements.forEach(statements(), statement -> found.add(statement.expression()));
    return kind.cast(Lists.filter(found, kind::isInstance).getFirst());
  }

  private List<Statement> statements() {
    return Lists.flatMap(program.definitions(), definition -> definition.body().statements());
  }
}
