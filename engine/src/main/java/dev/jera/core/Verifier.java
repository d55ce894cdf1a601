package dev.jera.core;

import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks that a program keeps the invariants of the core IR. This class has the rules about scope;
 * {@link Typing} has those about types.
 */
public final class Verifier extends Walker {
  private final Set<Variable> everBound = new HashSet<>();
  private final Set<Variable> visible = new HashSet<>();
  private final List<Variable> trail = new ArrayList<>();
  private final Map<Variable, Bins> accumulators = new HashMap<>();
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Typing typing;

  private Verifier(Stage stage) {
    typing = new Typing(stage, definitions, accumulators);
  }

  /**
   * Checks the program.
   *
   * @throws IllegalStateException with the broken rule and the statement that breaks it
   */
  public static void verify(CoreProgram program, Stage stage) {
    var verifier = new Verifier(stage);
    for (Definition definition : program.definitions()) {
      if (verifier.definitions.put(definition.name(), definition) != null) {
        throw new IllegalStateException(definition.name() + " is defined twice");
      }
    }
    for (EntryPoint entry : program.entryPoints()) {
      if (!verifier.definitions.containsKey(entry.definition())) {
        throw new IllegalStateException(entry.name() + " has no definition");
      }
    }
    program.definitions().forEach(verifier::definition);
  }

  private void definition(Definition definition) {
    try {
      scoped(
          () -> {
            introduce(definition.parameters());
            scoped(() -> introduce(definition.results()));
            body(definition.body());
          });
      Typing.agree("the results", definition.results(), definition.body().results());
    } catch (Violation violation) {
      throw new IllegalStateException(
          "in %s: %s\n%s"
              .formatted(definition.name(), violation.getMessage(), violation.place(definition)),
          violation);
    }
  }

  @Override
  public void statement(Statement statement) {
    try {
      scoped(() -> expression(statement.expression()));
      introduce(statement.results());
      typing.check(statement);
    } catch (Violation violation) {
      throw violation.within(statement);
    }
  }

  @Override
  public void body(Body body) {
    for (Statement statement : body.statements()) {
      Violation.unless(
          !(statement.expression() instanceof Prefix), "a prefix stands outside a parallel");
    }
    scoped(() -> super.body(body));
  }

  @Override
  public void lambda(Lambda lambda) {
    scoped(() -> super.lambda(lambda));
  }

  @Override
  public void expression(Expression expression) {
    if (expression instanceof Accumulate accumulate) {
      accumulators.put(accumulate.handle(), accumulate.bins());
    }
    super.expression(expression);
    if (expression instanceof Parallel parallel) {
      checkParallel(parallel);
    } else if (expression instanceof Contribute contribute) {
      Violation.unless(
          accumulators.containsKey(contribute.handle()), "the handle names no accumulator");
    } else if (expression instanceof Loop loop && loop.form() instanceof Loop.While form) {
      Violation.unless(
          loop.parameters().contains(form.condition()), "the condition is not a parameter");
    }
  }

  private void checkParallel(Parallel parallel) {
    Set<Variable> inner = new HashSet<>(Lists.map(parallel.axes(), Axis::index));
    parallel.statements().forEach(statement -> inner.addAll(statement.results()));
    Set<Variable> afterPrefix = new HashSet<>();
    for (Statement statement : parallel.statements()) {
      boolean depends = !afterPrefix.isEmpty() && uses(afterPrefix, w -> w.statement(statement));
      if (statement.expression() instanceof Prefix prefix) {
        Violation.unless(!depends, "a prefix depends on another");
        Violation.unless(
            prefix.index().equals(parallel.axes().getLast().index()),
            "a prefix does not run along the last axis");
        invariant("a prefix's combiner", inner, walker -> walker.combiner(prefix.combiner()));
        depends = true;
      }
      if (depends) {
        afterPrefix.addAll(statement.results());
      }
    }
    for (Sink sink : parallel.sinks()) {
      switch (sink) {
        case Sink.Collect collect ->
            invariant("a row's shape", inner, walker -> walker.atoms(collect.row().shape()));
        case Sink.Reduce reduce ->
            invariant("a combiner", inner, walker -> walker.combiner(reduce.combiner()));
        case Sink.Scatter scatter ->
            invariant("a scatter's bins", inner, walker -> walker.bins(scatter.bins()));
      }
    }
  }

  private static void invariant(String what, Set<Variable> inner, Consumer<Walker> walk) {
    if (uses(inner, walk)) {
      throw new Violation(what + " uses a variable that its parallel binds");
    }
  }

  private static boolean uses(Set<Variable> variables, Consumer<Walker> walk) {
    return !Collections.disjoint(variables, List.copyOf(FreeVariables.in(walk)));
  }

  @Override
  protected void use(Variable variable) {
    if (!visible.contains(variable)) {
      throw new Violation(variable + " is not in scope");
    }
  }

  @Override
  protected void bind(Variable variable) {
    if (!everBound.add(variable)) {
      throw new Violation(variable + " is bound twice");
    }
    Typing.indices("a size", variable.shape());
    visible.add(variable);
    trail.add(variable);
  }

  private void introduce(List<Variable> variables) {
    for (Variable variable : variables) {
      atoms(variable.shape());
      bind(variable);
    }
  }

  private void scoped(Runnable action) {
    int mark = trail.size();
    action.run();
    while (trail.size() > mark) {
      visible.remove(trail.removeLast());
    }
  }
}
