package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Nested;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where each map's arrays are read, and which maps are best computed there instead. */
final class Readers extends Walker {
  /** The most operations, over all places, that a map which is read in several may cost. */
  private static final int REPEATED = 32;

  /** How many operations deep a subscript is searched for the indices that it steps with. */
  private static final int SUBSCRIPT_DEPTH = 6;

  /**
   * A construct that runs its body many times.
   *
   * @param construct none for a function value
   * @param index what counts the runs, if anything does
   */
  private record Repeat(@Nullable Expression construct, @Nullable Variable index) {}

  private static final class Producer {
    final Statement statement;

    /** How many repeats lie around it. */
    final int depth;

    final boolean nested;

    /** The distinct places that read it: each a scope and the indices. */
    final Set<List<?>> places = new HashSet<>();

    /** Whether an array that it reads may have been overwritten by now. */
    boolean stale;

    boolean readInLoop;
    boolean readsUnstable;

    boolean needed;

    Producer(Statement statement, int depth, boolean nested) {
      this.statement = statement;
      this.depth = depth;
      this.nested = nested;
    }
  }

  private final List<Producer> producers = new ArrayList<>();
  private final Map<Variable, Producer> byResult = new HashMap<>();
  private final Map<Atom, Operation> operations = new HashMap<>();
  private final List<Repeat> repeats = new ArrayList<>();
  private Object scope = new Object();

  private final Overwrites overwrites;

  /** The maps that read each region which may yet be overwritten. */
  private final Map<Overwrites.Region, List<Producer>> watching = new HashMap<>();

  private Readers(Overwrites overwrites) {
    this.overwrites = overwrites;
  }

  /** The maps to dissolve, by each of their results. */
  static Map<Variable, Statement> choose(Definition definition, Effects effects) {
    var readers = new Readers(new Overwrites(definition));
    readers.body(definition.body());
    var chosen = new HashMap<Variable, Statement>();
    for (Producer producer : Lists.filter(readers.producers, one -> !one.needed)) {
      Statement map = producer.statement;
      Set<Variable> used = FreeVariables.of(map);
      int places = producer.places.size();
      boolean affordable =
          places == 1
              || (places > 1
                  && (isCheap(map, places) || isSampled(producer))
                  && used.stream().noneMatch(chosen::containsKey));
      // A read that has moved once, to a map that moves again, must not pass an update then.
      boolean timely =
          used.stream()
              .filter(chosen::containsKey)
              .allMatch(
                  array -> !Objects.requireNonNull(readers.byResult.get(array)).readsUnstable);
      if (affordable && timely && !Statements.contain(List.of(map), one -> mustRun(one, effects))) {
        map.results().forEach(result -> chosen.put(result, map));
      }
    }
    return chosen;
  }

  private static boolean mustRun(Expression expression, Effects effects) {
    return effects.asserts(expression)
        || expression instanceof Contribute
        || (expression instanceof Check check && !Effects.guardsOnly(check));
  }

  /** Whether only a few of the map's elements are ever read, and their code is short. */
  private static boolean isSampled(Producer producer) {
    return !producer.readInLoop
        && producer.places.size() * Statements.count(List.of(producer.statement)) <= 4 * REPEATED;
  }

  /** Whether a few copies of an element's work beat writing it to memory and reading it back. */
  private static boolean isCheap(Statement statement, int places) {
    Statement innermost = statement;
    int levels = levels(statement, Integer.MAX_VALUE);
    for (int level = 1; level < levels; level++) {
      innermost = ((Parallel) innermost.expression()).statements().getLast();
    }
    var map = (Parallel) innermost.expression();
    return Statements.costAtMost(map.statements(), Math.min(REPEATED / places, REPEATED / 3))
        && Statements.count(map.statements(), Index.class::isInstance) <= map.sinks().size()
        && !Statements.contain(map.statements(), Check.class::isInstance);
  }

  /** How many of a read's indices go into a nest of maps with only scalar work between them. */
  static int levels(Statement statement, int indices) {
    Body point = Nested.point((Parallel) statement.expression());
    if (indices <= 1 || point.statements().isEmpty()) {
      return 1;
    }
    Statement last = point.statements().getLast();
    List<Statement> before = point.statements().subList(0, point.statements().size() - 1);
    return last.expression() instanceof Parallel inner
            && Statements.isMap(inner)
            && last.results().containsAll(point.results())
            && Statements.costAtMost(before, REPEATED)
        ? 1 + levels(last, indices - 1)
        : 1;
  }

  @Override
  protected void use(Variable variable) {
    Producer producer = byResult.get(variable);
    if (producer != null) {
      producer.needed = true;
    }
  }

  @Override
  public void statements(List<Statement> statements) {
    Object outer = scope;
    scope = new Object();
    super.statements(statements);
    scope = outer;
  }

  @Override
  public void lambda(Lambda lambda) {
    within(new Repeat(null, null), () -> super.lambda(lambda));
  }

  @Override
  public void statement(Statement statement) {
    if (!watching.isEmpty()) {
      for (Overwrites.Region region : overwrites.written(statement)) {
        watching.getOrDefault(region, List.of()).forEach(producer -> producer.stale = true);
        watching.remove(region);
      }
    }
    switch (statement.expression()) {
      case Operation operation -> operations.put(statement.result(), operation);
      case Index read when byResult.containsKey(read.array()) ->
          read(byResult.get(read.array()), read);
      case Loop loop ->
          within(
              new Repeat(loop, loop.form() instanceof Loop.For(Variable index, _) ? index : null),
              () -> expression(loop));
      case Parallel parallel -> {
        within(
            new Repeat(parallel, parallel.axes().getFirst().index()), () -> expression(parallel));
        if (Statements.isMap(parallel) && !statement.results().isEmpty()) {
          produce(statement);
        }
      }
      default -> expression(statement.expression());
    }
  }

  private void produce(Statement map) {
    boolean nested = repeats.stream().anyMatch(one -> one.construct() instanceof Parallel);
    var producer = new Producer(map, repeats.size(), nested);
    producers.add(producer);
    map.results().forEach(result -> byResult.put(result, producer));
    for (Overwrites.Region region : overwrites.regions(FreeVariables.of(map))) {
      producer.readsUnstable = true;
      watching.computeIfAbsent(region, _ -> new ArrayList<>()).add(producer);
    }
  }

  private void within(Repeat repeat, Runnable walk) {
    repeats.add(repeat);
    walk.run();
    repeats.removeLast();
  }

  private void read(Producer producer, Index read) {
    List<Atom> leading = Statements.leadingIndices(read.subscripts());
    if (producer.needed || producer.stale || leading.isEmpty()) {
      producer.needed = true;
      return;
    }
    List<Atom> indices = leading.subList(0, levels(producer.statement, leading.size()));
    List<Repeat> around = Lists.drop(repeats, producer.depth);
    producer.readInLoop |= !around.isEmpty();
    producer.places.add(List.of(scope, indices));
    var stepped = new HashSet<Variable>();
    indices.forEach(index -> stepped.addAll(steps(index, around, SUBSCRIPT_DEPTH)));
    producer.needed =
        !around.stream().allMatch(repeat -> stepped.contains(repeat.index()))
            || (!producer.nested && !around.isEmpty() && losesThreads(producer, around.getFirst()));
  }

  /** Whether a kernel of its own serves the map better than a place in the reader. */
  private static boolean losesThreads(Producer producer, Repeat outermost) {
    return !(outermost.construct() instanceof Parallel reader)
        || (Node.isOrdered(reader) && Node.isNest((Parallel) producer.statement.expression()));
  }

  /**
   * The indices that can be told from a subscript's value, so that no two of their values read the
   * same element. It is a judgement of cost: a mistake repeats work and changes no result.
   */
  private List<Variable> steps(Atom subscript, List<Repeat> around, int depth) {
    if (around.stream().anyMatch(repeat -> subscript.equals(repeat.index()))) {
      return List.of((Variable) subscript);
    }
    Operation operation = operations.get(subscript);
    if (operation == null || depth == 0) {
      return List.of();
    }
    List<Atom> operands = operation.operands();
    List<Variable> left = steps(operands.getFirst(), around, depth - 1);
    return switch (operation.operator()) {
      case CONVERT, NEGATE, SHIFT_LEFT -> left;
      case MODULO, REMAINDER -> wrapsOnce(left, operands.getLast(), around) ? left : List.of();
      case ADD, SUBTRACT, MULTIPLY -> {
        List<Variable> right = steps(operands.getLast(), around, depth - 1);
        boolean apart =
            left.isEmpty()
                || right.isEmpty()
                || (operation.operator() == Operator.ADD
                    && operands.stream().anyMatch(this::isProduct));
        yield apart ? Lists.concat(left, right) : List.of();
      }
      default -> List.of();
    };
  }

  /** Whether the one index counts up to the divisor, as it does in a rotation. */
  private static boolean wrapsOnce(List<Variable> indices, Atom divisor, List<Repeat> around) {
    return around.stream()
        .anyMatch(
            repeat ->
                repeat.construct() instanceof Parallel parallel
                    && indices.equals(List.of(parallel.axes().getFirst().index()))
                    && parallel.sizes().contains(divisor));
  }

  private boolean isProduct(Atom atom) {
    Operation operation = operations.get(atom);
    return operation != null && operation.operator() == Operator.MULTIPLY;
  }
}
