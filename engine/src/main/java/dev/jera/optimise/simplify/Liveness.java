package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.optimise.analysis.Effects;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Which variables and statements a definition needs. It is reachability in a graph, so a loop
 * parameter or a part of a combiner that feeds only itself is found dead in one step.
 *
 * <p>A check is needed if the statement around it is. Assertions are always needed, and so are
 * checks of sizes, which code after that statement may rely on.
 */
final class Liveness extends Walker {
  private static final class Node {
    final List<Node> needs = new ArrayList<>(4);
    boolean live;
  }

  private final Effects effects;
  private final Map<Variable, Node> variables = new HashMap<>();
  private final IdentityHashMap<Statement, Node> statements = new IdentityHashMap<>();

  /** What needs the checks that never die: the definition, or the innermost combiner. */
  private Node anchor = new Node();

  /** The statement around the current one. */
  private Node owner = anchor;

  /** What needs the variables that the walk meets. */
  private Node user = anchor;

  Liveness(Definition definition, Effects effects) {
    this.effects = effects;
    Node root = anchor;
    statements(definition.body().statements());
    need(root, definition.body().results());
    var pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      for (Node needed : pending.pop().needs) {
        if (!needed.live) {
          needed.live = true;
          pending.push(needed);
        }
      }
    }
  }

  boolean isLive(Variable variable) {
    return node(variable).live;
  }

  boolean isLive(Statement statement) {
    return Objects.requireNonNull(statements.get(statement)).live;
  }

  @Override
  protected void use(Variable variable) {
    user.needs.add(node(variable));
  }

  @Override
  public void statement(Statement statement) {
    Node node = statements.computeIfAbsent(statement, _ -> new Node());
    Node outerOwner = owner;
    Node outerUser = user;
    node.needs.add(owner);
    owner = node;
    user = node;
    List<Variable> results = statement.results();
    switch (statement.expression()) {
      case If branch -> branch(results, branch);
      case Loop loop -> loop(results, loop);
      case Parallel parallel -> parallel(results, parallel);
      case Prefix prefix -> components(results, prefix.combiner(), prefix.values());
      case Expression whole -> {
        results.forEach(result -> variables.put(result, node));
        results.forEach(result -> atoms(result.shape()));
        expression(whole);
        effect(whole, node, outerOwner);
      }
    }
    owner = outerOwner;
    user = outerUser;
  }

  private void effect(Expression expression, Node node, Node around) {
    if (expression instanceof Check check) {
      (Effects.guardsOnly(check) ? around : anchor).needs.add(node);
    } else if (expression instanceof Contribute contribute) {
      node(contribute.handle()).needs.add(node);
    } else if (expression instanceof Accumulate accumulate) {
      node.needs.add(node(accumulate.handle()));
    } else if (effects.asserts(expression)) {
      anchor.needs.add(node);
    }
  }

  private void branch(List<Variable> results, If branch) {
    atom(branch.condition());
    for (Body arm : List.of(branch.then(), branch.otherwise())) {
      statements(arm.statements());
      Lists.pairwise(
          results, arm.results(), (Variable result, Atom value) -> define(result, value));
    }
  }

  private void loop(List<Variable> results, Loop loop) {
    atom(
        switch (loop.form()) {
          case Loop.For(_, Atom bound) -> bound;
          case Loop.While(Variable condition) -> condition;
        });
    statements(loop.body().statements());
    for (int k = 0; k < results.size(); k++) {
      Variable parameter = loop.parameters().get(k);
      define(results.get(k), parameter, loop.initial().get(k), loop.body().results().get(k));
      node(parameter).needs.add(node(results.get(k)));
    }
  }

  private void parallel(List<Variable> all, Parallel parallel) {
    atoms(parallel.sizes());
    statements(parallel.statements());
    Lists.pairwise(parallel.sinks(), parallel.bySink(all), this::sink);
  }

  private void sink(Sink sink, List<Variable> results) {
    switch (sink) {
      case Sink.Collect(Atom value, Type row) -> {
        define(results.getFirst(), value);
        need(node(results.getFirst()), row.shape());
      }
      case Sink.Reduce(Combiner combiner, List<Atom> values) ->
          components(results, combiner, values);
      case Sink.Scatter(Bins bins, List<Atom> place, List<Atom> values) -> {
        for (int k = 0; k < results.size(); k++) {
          define(results.get(k), bins.arrays().get(k), values.get(k));
          need(node(results.get(k)), place);
        }
        bins.combiner().ifPresent(combiner -> components(results, combiner, values));
      }
    }
  }

  private void components(List<Variable> results, Combiner combiner, List<Atom> values) {
    var operator = new Node();
    Body body = combiner.operator().body();
    Node outerOwner = owner;
    Node outerAnchor = anchor;
    owner = operator;
    anchor = operator;
    statements(body.statements());
    owner = outerOwner;
    anchor = outerAnchor;
    for (int k = 0; k < results.size(); k++) {
      Variable left = combiner.left().get(k);
      Variable right = combiner.right().get(k);
      Variable result = results.get(k);
      define(result, values.get(k), combiner.neutral().get(k), left, right, body.results().get(k));
      node(result).needs.add(operator);
      node(left).needs.add(node(result));
      node(right).needs.add(node(result));
    }
  }

  /** Notes that one result of the current statement is made from the sources. */
  private void define(Variable result, Atom... sources) {
    Node node = node(result);
    node.needs.add(owner);
    need(node, result.shape());
    need(node, List.of(sources));
  }

  private void need(Node node, List<Atom> atoms) {
    Node outer = user;
    user = node;
    atoms(atoms);
    user = outer;
  }

  private Node node(Variable variable) {
    return variables.computeIfAbsent(variable, _ -> new Node());
  }
}
