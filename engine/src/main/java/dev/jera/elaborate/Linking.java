package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Lambda;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Closes definitions over the variables that they use but do not bind (see Note [Calls]). What a
 * closure captured becomes extra parameters. What a constant computed becomes that constant's
 * results, and a call to it at the head of each user.
 */
final class Linking {
  private final Map<String, Unit> units = new LinkedHashMap<>();
  private final Map<Variable, Unit> owners = new HashMap<>();

  /** A definition, with what it binds, uses and calls. */
  private static final class Unit extends Walker {
    final Definition definition;
    final Set<Variable> bound = new HashSet<>();
    final Set<Variable> free = new LinkedHashSet<>();
    final Set<String> callees = new LinkedHashSet<>();
    final Set<Variable> extras = new LinkedHashSet<>();
    final Set<Variable> exports = new LinkedHashSet<>();

    Unit(Definition definition) {
      this.definition = definition;
      lambda(
          new Lambda(
              Lists.concat(definition.parameters(), definition.results()),
              new Body(List.of(), List.of())));
      extras.addAll(free);
      body(definition.body());
    }

    @Override
    protected void use(Variable variable) {
      if (!bound.contains(variable)) {
        addWithSizes(variable, free);
      }
    }

    @Override
    protected void bind(Variable variable) {
      bound.add(variable);
    }

    @Override
    public void expression(Expression expression) {
      if (expression instanceof Expression.Call call) {
        callees.add(call.function());
      }
      super.expression(expression);
    }

    boolean is(Definition.Kind kind) {
      return definition.kind() == kind;
    }
  }

  private Linking() {}

  static List<Definition> link(List<Definition> definitions) {
    var linking = new Linking();
    definitions.forEach(linking::add);
    linking.findExtras();
    linking.units.values().forEach(linking::findExports);
    return Lists.map(linking.units.values(), linking::close);
  }

  private static void addWithSizes(Variable variable, Set<Variable> variables) {
    for (Atom size : variable.shape()) {
      if (size instanceof Variable named) {
        variables.add(named);
      }
    }
    variables.add(variable);
  }

  private void add(Definition definition) {
    var unit = new Unit(definition);
    units.put(definition.name(), unit);
    if (unit.is(Definition.Kind.CONSTANT)) {
      for (Statement statement : definition.body().statements()) {
        statement.results().forEach(result -> owners.put(result, unit));
      }
    }
  }

  private Unit unit(String name) {
    return requireNonNull(units.get(name));
  }

  /** A caller uses its callees' extra parameters. Only recursion takes more than one round. */
  private void findExtras() {
    boolean grown = true;
    while (grown) {
      grown = false;
      for (Unit unit : units.values()) {
        int before = unit.extras.size();
        unit.callees.forEach(callee -> unit(callee).extras.forEach(unit::use));
        for (Variable variable : unit.free) {
          if (!owners.containsKey(variable)) {
            addWithSizes(variable, unit.extras);
          }
        }
        grown |= unit.extras.size() > before;
      }
    }
  }

  private List<Variable> imports(Unit unit) {
    return Lists.filter(unit.free, variable -> !unit.extras.contains(variable));
  }

  private void findExports(Unit unit) {
    imports(unit)
        .forEach(variable -> addWithSizes(variable, requireNonNull(owners.get(variable)).exports));
  }

  private Definition close(Unit unit) {
    Definition old = unit.definition;
    Set<Unit> constants =
        new LinkedHashSet<>(
            Lists.map(imports(unit), variable -> requireNonNull(owners.get(variable))));
    if (unit.is(Definition.Kind.ENTRY)) {
      // A constant whose value was known beforehand may still fail a check.
      constants.addAll(
          Lists.filter(
              units.values(),
              other -> other.is(Definition.Kind.CONSTANT) && other.exports.isEmpty()));
    }
    if (constants.isEmpty()
        && unit.exports.isEmpty()
        && unit.extras.isEmpty()
        && unit.callees.stream().allMatch(callee -> unit(callee).extras.isEmpty())) {
      return old;
    }
    var out = new Builder();
    var closer = new Closer(out);
    List<Variable> exports = List.copyOf(unit.exports);
    List<Variable> parameters = closer.bind(Lists.concat(unit.extras, old.parameters()));
    List<Variable> results =
        Lists.concat(closer.bind(old.results()), new Rewriter(out).bind(exports));
    Body body =
        out.body(
            () -> {
              constants.forEach(closer::fetch);
              return Lists.concat(closer.inline(old.body()), closer.atoms(exports));
            });
    return new Definition(old.name(), old.kind(), parameters, results, body);
  }

  private final class Closer extends Rewriter {
    Closer(Builder out) {
      super(out);
    }

    /**
     * Calls a constant. A variable that is at hand already keeps its name, for the sake of sizes.
     */
    void fetch(Unit constant) {
      List<Variable> results = new ArrayList<>();
      for (Variable export : constant.exports) {
        results.add(
            atom(export).equals(export)
                ? bind(export)
                : new Variable(export.name(), type(export.type())));
      }
      out.emit(new Statement(results, new Expression.Call(constant.definition.name(), List.of())));
    }

    @Override
    public Expression expression(Expression expression) {
      return super.expression(
          expression instanceof Expression.Call call
              ? new Expression.Call(
                  call.function(), Lists.concat(unit(call.function()).extras, call.arguments()))
              : expression);
    }
  }
}
