package dev.jera.differentiate;

import static dev.jera.scalar.Operator.MAX;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Update;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Replay;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Makes a counted loop save what is needed to restore its parameters at each turn. An array that
 * the body only updates is restored by undoing the updates, so only the overwritten parts are
 * saved. Any other parameter is saved whole, padded to its largest shape if that changes.
 */
final class Checkpoints {
  private final Algebra out;
  private final Loop loop;
  private final Atom turns;

  /** What the loop binds, and so may differ from turn to turn. */
  private final Set<Atom> variant = new HashSet<>();

  /** The updates that lead to a parameter's next value, the last first. */
  private final Map<Variable, List<Statement>> undone = new LinkedHashMap<>();

  /** Each update's overwritten part, by the update's result. */
  private final Map<Variable, Variable> overwritten = new HashMap<>();

  /** The array of each saved value's values, as the loop leaves it. */
  private final Map<Atom, Variable> tapes = new HashMap<>();

  /** Writes the loop, which binds its own results as well as the tapes. */
  Checkpoints(Algebra out, Statement statement, Atom turns) {
    this.out = out;
    this.loop = (Loop) statement.expression();
    this.turns = turns;
    variant.add(((Loop.For) loop.form()).index());
    variant.addAll(loop.parameters());
    var definitions = new HashMap<Atom, Statement>();
    for (Statement inner : loop.body().statements()) {
      inner.results().forEach(result -> definitions.put(result, inner));
    }
    variant.addAll(definitions.keySet());
    Lists.pairwise(
        loop.parameters(),
        loop.body().results(),
        (parameter, next) -> findUpdates(parameter, next, definitions));
    write(statement.results());
  }

  /** The positions of the parameters that are restored from their later values. */
  List<Integer> undonePositions() {
    return Lists.map(undone.keySet(), loop.parameters()::indexOf);
  }

  private void findUpdates(Variable parameter, Atom next, Map<Atom, Statement> definitions) {
    var updates = new ArrayList<Statement>();
    Atom current = next;
    while (definitions.containsKey(current)
        && definitions.get(current).expression() instanceof Update update
        && isRegular(overwrittenType(update))) {
      updates.add(definitions.get(current));
      current = update.array();
    }
    if (current.equals(parameter) && !updates.isEmpty() && isRegular(parameter.type())) {
      undone.put(parameter, updates);
    }
  }

  private static Type overwrittenType(Update update) {
    return Subscript.select(update.array().type(), update.subscripts());
  }

  private boolean isRegular(Type type) {
    return Collections.disjoint(type.shape(), variant);
  }

  private void write(List<Variable> results) {
    var saved =
        new LinkedHashSet<>(Lists.filter(loop.parameters(), one -> !undone.containsKey(one)));
    for (Statement statement : Lists.flatMap(undone.values(), updates -> updates)) {
      var update = (Update) statement.expression();
      saved.add(
          overwritten.computeIfAbsent(
              statement.result(), _ -> new Variable("old", overwrittenType(update))));
      for (Atom atom :
          Lists.filter(Lists.flatMap(update.subscripts(), Place::atoms), variant::contains)) {
        saved.add((Variable) atom);
      }
    }
    Map<Atom, Atom> largest = largestSizes();
    List<Type> types =
        Lists.map(
            saved,
            one ->
                one.type()
                    .mapSizes(size -> largest.getOrDefault(size, size))
                    .arrayOf(List.of(turns)));
    List<Variable> blanks = Lists.map(types, out::blank);
    List<Variable> carried = Builder.variables("tape", types);
    var current = new LinkedHashMap<Variable, Variable>();
    Lists.pairwise(List.copyOf(saved), carried, current::put);
    Body body = out.body(() -> saving(current));
    List<Variable> filled = Builder.variables("tape", types);
    Lists.<Atom, Variable>pairwise(List.copyOf(saved), filled, tapes::put);
    out.emit(
        new Statement(
            Lists.concat(results, filled),
            new Loop(
                Lists.concat(loop.parameters(), carried),
                Lists.concat(loop.initial(), blanks),
                loop.form(),
                body)));
  }

  /** The loop's body, which saves each value as soon as it has it. */
  private List<Atom> saving(Map<Variable, Variable> current) {
    Variable index = ((Loop.For) loop.form()).index();
    Atom turn = out.convert(Primitive.I64, index);
    Consumer<Variable> save =
        value ->
            current.computeIfPresent(
                value, (_, tape) -> out.update(tape, entry(turn, value.shape()), value));
    save.accept(index);
    loop.parameters().forEach(save);
    for (Statement statement : loop.body().statements()) {
      if (statement.expression() instanceof Update update
          && overwritten.containsKey(statement.result())) {
        Variable old = overwritten.get(statement.result());
        out.emit(new Statement(old, new Index(update.array(), update.subscripts())));
        save.accept(old);
      }
      out.emit(statement);
      statement.results().forEach(save);
    }
    return Lists.concat(loop.body().results(), current.values());
  }

  private static List<Subscript> entry(Atom turn, List<Atom> shape) {
    return Lists.concat(List.of(new Subscript.At(turn)), Lists.map(shape, Subscript::whole));
  }

  /** The parameters that are sizes of others. */
  static List<Variable> sizes(Loop loop) {
    Set<Atom> sizes = new HashSet<>(Lists.flatMap(loop.parameters(), Variable::shape));
    return Lists.filter(loop.parameters(), sizes::contains);
  }

  /** Runs the loop for the largest value of each size that it carries. */
  private Map<Atom, Atom> largestSizes() {
    var largest = new HashMap<Atom, Atom>();
    if (sizes(loop).isEmpty()) {
      return largest;
    }
    Loop copy = new Replay(out).loop(loop);
    List<Variable> sizes = sizes(copy);
    List<Variable> soFar = Builder.variables("largest", Algebra.types(sizes));
    Body body =
        out.body(
            () -> {
              copy.body().statements().forEach(out::emit);
              List<Atom> next = Lists.zip(soFar, sizes, (Atom a, Atom b) -> out.apply(MAX, a, b));
              return Lists.concat(copy.body().results(), next);
            });
    List<Atom> initial = Lists.concat(copy.initial(), out.zeros(Algebra.types(sizes)));
    List<Variable> results =
        out.loop(new Loop(Lists.concat(copy.parameters(), soFar), initial, copy.form(), body));
    Lists.<Atom, Atom>pairwise(
        sizes(loop), Lists.drop(results, loop.parameters().size()), largest::put);
    return largest;
  }

  /**
   * The parameters at the start of a turn, as fresh variables.
   *
   * @param later the values at the end of it of those at the {@link #undonePositions}
   */
  List<Variable> restore(Atom turn, List<Variable> later) {
    var recall =
        new Rewriter(out) {
          private final Map<Atom, Atom> read = new HashMap<>();

          @Override
          public Atom atom(Atom atom) {
            Variable tape = tapes.get(atom);
            if (tape != null && !read.containsKey(atom)) {
              read.put(atom, out.slice(tape, entry(turn, atoms(atom.type().shape()))));
            }
            return read.getOrDefault(atom, atom);
          }
        };
    var restored = new ArrayList<Variable>();
    var states = new ArrayDeque<>(later);
    for (Variable parameter : loop.parameters()) {
      List<Statement> updates = undone.getOrDefault(parameter, List.of());
      Variable state = updates.isEmpty() ? recall.variable(parameter) : states.remove();
      for (Statement statement : updates) {
        List<Subscript> subscripts =
            recall.subscripts(((Update) statement.expression()).subscripts());
        state =
            out.update(
                state,
                subscripts,
                recall.atom(requireNonNull(overwritten.get(statement.result()))));
      }
      restored.add(state);
    }
    return restored;
  }
}
