package dev.jera.ownership;

import dev.jera.core.Atom;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Lambda;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.ownership.Summaries.Summary;
import dev.jera.ownership.Timeline.Period;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Follows memory through one definition, and decides at each update whether it needs a copy.
 *
 * <p>A statement may overwrite an array if the memory belongs to the innermost repeated scope, and
 * the statement's own operand is the only use that remains of any array in that memory. Since
 * nothing else can see the memory afterwards, the result counts as fresh.
 *
 * <p>The parameters of a loop or function are taken to be apart from everything. That matters only
 * for those that the body overwrites, and these are then made so, where they get their values.
 */
final class Aliasing extends Walker {
  /** A longer list of roots is shortened, so that a chain of branches takes linear time. */
  private static final int MANY_ROOTS = 8;

  private final Summaries summaries;
  private final Timeline timeline;
  private final CopyPlan plan = new CopyPlan();
  private final Map<Atom, Set<Root>> roots = new HashMap<>();

  /** The arrays that fill their memory in row-major order. A mistake here costs only speed. */
  private final Set<Atom> dense = new HashSet<>();

  /** The arms that cannot run after the current statement, because it stands in the other. */
  private final List<Period> skipped = new ArrayList<>();

  /** Where the results of branches and loops come from, by the very set of roots that each has. */
  private final IdentityHashMap<Set<Root>, Join> joins = new IdentityHashMap<>();

  private int depth;

  /**
   * A result that lies in one memory if a branch is taken or a loop runs, and in another if not.
   */
  private record Join(Statement statement, int position, Set<Root> taken, Set<Root> skipped) {}

  private Aliasing(Definition definition, Summaries summaries) {
    this.summaries = summaries;
    this.timeline = new Timeline(definition.body());
  }

  /** Analyses a definition, and records its summary. */
  static CopyPlan plan(Definition definition, Summaries summaries) {
    var aliasing = new Aliasing(definition, summaries);
    List<Root> parameters = aliasing.receive(definition);
    aliasing.body(definition.body());
    if (definition.kind() == Definition.Kind.ENTRY) {
      aliasing.giveToHost(definition.body().results());
    }
    summaries.record(definition.name(), aliasing.summarise(definition, parameters));
    return aliasing.plan;
  }

  private List<Root> receive(Definition definition) {
    Optional<Iterator<Boolean>> given = summaries.givenByHost(definition).map(List::iterator);
    return Lists.map(
        definition.parameters(),
        parameter -> {
          Root root = new Root(0, true);
          if (given.isPresent() && parameter.isArray()) {
            root = given.get().next() ? fresh() : readOnly();
            dense.add(parameter);
          }
          hold(parameter, Set.of(root));
          return root;
        });
  }

  /** The host owns what it is given, so each result needs memory of its own. */
  private void giveToHost(List<Atom> results) {
    var handover = new Handover(results, timeline.end(), plan::copyForHost);
    IntStream.range(0, results.size()).forEach(handover::take);
  }

  private Summary summarise(Definition definition, List<Root> parameters) {
    List<Atom> results = definition.body().results();
    var summary = new Summary(new BitSet(), Lists.map(results, _ -> new BitSet()), new BitSet());
    var numbers = new HashMap<Root, Integer>();
    for (int k = 0; k < parameters.size(); k++) {
      numbers.put(parameters.get(k), k);
      summary.consumed().set(k, parameters.get(k).consumed);
    }
    boolean constant = definition.kind() == Definition.Kind.CONSTANT;
    for (int k = 0; k < results.size(); k++) {
      int own = parameters.size() + 1 + k;
      for (Root root : roots(results.get(k))) {
        boolean readOnly = constant || root.depth == Root.READ_ONLY;
        summary
            .memory()
            .get(k)
            .set(readOnly ? parameters.size() : numbers.computeIfAbsent(root, _ -> own));
      }
      summary.viewed().set(k, !dense.contains(results.get(k)));
    }
    return summary;
  }

  @Override
  public void statement(Statement statement) {
    List<Variable> results = statement.results();
    switch (statement.expression()) {
      case Operation _, Check _, Contribute _ -> {}
      case Index index -> hold(statement.result(), roots(index.array()));
      case Transpose transpose -> hold(statement.result(), roots(transpose.array()));
      case Reshape reshape -> share(statement.result(), reshape.array());
      case Opaque opaque -> share(statement.result(), opaque.value());
      case Concatenate _, ArrayOf _, Blank _ -> create(statement.result(), true);
      case Copy copy -> copy(statement, copy.array());
      case Update update -> update(statement, update);
      case If branch -> branch(statement, branch);
      case Loop loop -> loop(statement, loop);
      case Call call -> call(statement, call);
      case Parallel parallel -> parallel(statement, parallel);
      case Prefix prefix -> {
        combiner(prefix.combiner());
        results.forEach(result -> create(result, false));
      }
      case Accumulate accumulate -> {
        int count = accumulate.bins().arrays().size();
        Handover handover = operands(statement);
        for (int k = 0; k < count; k++) {
          create(results.get(k), handover.take(k));
        }
        expression(accumulate);
        Lists.pairwise(Lists.drop(results, count), accumulate.body().results(), this::share);
      }
      case Derivative _, CustomAdjoint _ -> {
        expression(statement.expression());
        results.forEach(result -> hold(result, Set.of(readOnly())));
      }
    }
  }

  @Override
  public void lambda(Lambda lambda) {
    lambda.parameters().forEach(parameter -> hold(parameter, Set.of(readOnly())));
    repeated(() -> body(lambda.body()));
  }

  private void copy(Statement statement, Variable array) {
    if (dense.contains(array)
        && roots(array).stream().noneMatch(root -> root.lent)
        && isLastUse(array, timeline.start(statement), List.of())) {
      plan.drop(statement);
    }
    create(statement.result(), true);
  }

  /** A value that overlaps its destination is copied, as it is no larger than the destination. */
  private void update(Statement statement, Update update) {
    Handover handover = operands(statement);
    if (!Collections.disjoint(roots(update.value()), roots(update.array()))
        && isLastUse(update.array(), timeline.start(statement), List.of(update.value()))) {
      handover.copy(1);
    }
    create(statement.result(), handover.take(0));
  }

  private void branch(Statement statement, If branch) {
    skipped.add(timeline.otherwise(statement));
    body(branch.then());
    skipped.removeLast();
    body(branch.otherwise());
    for (int k = 0; k < statement.results().size(); k++) {
      Variable result = statement.results().get(k);
      if (result.isArray()) {
        List<Atom> choices =
            List.of(branch.then().results().get(k), branch.otherwise().results().get(k));
        Set<Root> memory = new LinkedHashSet<>(Lists.flatMap(choices, this::roots));
        if (memory.size() > MANY_ROOTS) {
          condense(memory, branch, k, timeline.otherwise(statement).to());
        } else {
          joins.put(
              memory, new Join(statement, k, roots(choices.getFirst()), roots(choices.getLast())));
        }
        hold(result, memory);
        setDense(result, dense.containsAll(choices));
      }
    }
  }

  /** Merges the roots that nothing can reach from a time on, but for one result of a branch. */
  private void condense(Set<Root> memory, If branch, int position, int time) {
    var shared = new HashSet<Root>();
    for (int k = 0; k < branch.then().results().size(); k++) {
      if (k != position) {
        shared.addAll(roots(branch.then().results().get(k)));
        shared.addAll(roots(branch.otherwise().results().get(k)));
      }
    }
    Atom nothing = Atom.of(0);
    if (memory.removeIf(
        root ->
            !root.lent
                && !shared.contains(root)
                && isLastUse(nothing, Set.of(root), time, List.of()))) {
      memory.add(fresh());
    }
  }

  private void parallel(Statement statement, Parallel parallel) {
    Handover handover = operands(statement);
    List<List<Variable>> results = parallel.bySink(statement.results());
    int position = 0;
    for (int k = 0; k < results.size(); k++) {
      boolean scatters = parallel.sinks().get(k) instanceof Sink.Scatter;
      for (Variable result : results.get(k)) {
        create(result, !scatters || handover.take(position++));
      }
    }
    repeated(() -> expression(parallel));
  }

  private void call(Statement statement, Call call) {
    Summary summary = summaries.of(call.function());
    Handover handover = operands(statement);
    summary.consumed().stream().forEach(handover::take);
    int count = call.arguments().size();
    var memory = new HashMap<Integer, Set<Root>>();
    memory.put(count, Set.of(readOnly()));
    for (int k = 0; k < count; k++) {
      if (!summary.consumed().get(k)) {
        memory.put(k, roots(call.arguments().get(k)));
      }
    }
    for (int k = 0; k < statement.results().size(); k++) {
      var found = new LinkedHashSet<Root>(List.of(fresh()));
      summary.memory().get(k).stream()
          .forEach(number -> found.addAll(memory.computeIfAbsent(number, _ -> Set.of(fresh()))));
      hold(statement.results().get(k), found);
      setDense(statement.results().get(k), !summary.viewed().get(k));
    }
  }

  private void loop(Statement statement, Loop loop) {
    List<Root> carried = Lists.map(loop.parameters(), _ -> new Root(depth + 1, true));
    Lists.pairwise(
        loop.parameters(), carried, (Variable array, Root root) -> hold(array, Set.of(root)));
    Lists.pairwise(
        loop.parameters(),
        loop.initial(),
        (Variable array, Atom first) -> setDense(array, dense.contains(first)));
    List<Atom> next = loop.body().results();
    var overwritten = new BitSet();
    repeated(
        () -> {
          body(loop.body());
          var handover =
              new Handover(next, timeline.end(statement), k -> plan.copyResult(statement, k));
          // Taking one parameter's next value may consume another, as when two buffers swap.
          for (int k = 0; k < carried.size(); k++) {
            if (carried.get(k).consumed && !overwritten.get(k)) {
              overwritten.set(k);
              handover.take(k);
              k = -1;
            }
          }
        });
    Handover handover = operands(statement);
    overwritten.stream().forEach(handover::take);
    var outside = new HashMap<Root, Root>();
    for (int k = 0; k < carried.size(); k++) {
      Variable result = statement.results().get(k);
      if (result.isArray()) {
        hold(result, overwritten.get(k) ? Set.of(fresh()) : escaping(loop, carried, k, outside));
        if (!overwritten.get(k) && roots(next.get(k)).stream().allMatch(outside::containsKey)) {
          Set<Root> memory = new LinkedHashSet<>(Lists.map(roots(next.get(k)), outside::get));
          joins.put(roots(result), new Join(statement, k, memory, Set.of(readOnly())));
        }
        setDense(result, dense.contains(loop.initial().get(k)) && dense.contains(next.get(k)));
      }
    }
  }

  /**
   * The memory that a parameter which is never overwritten may hold after any number of iterations.
   *
   * @param outside what stands for the body's own memory once the loop has ended
   */
  private Set<Root> escaping(Loop loop, List<Root> carried, int position, Map<Root, Root> outside) {
    var found = new LinkedHashSet<Root>();
    var sources = new ArrayList<Integer>(List.of(position));
    for (int k = 0; k < sources.size(); k++) {
      found.addAll(roots(loop.initial().get(sources.get(k))));
      for (Root root : roots(loop.body().results().get(sources.get(k)))) {
        int source = root.consumed ? -1 : carried.indexOf(root);
        if (source < 0) {
          found.add(root.depth > depth ? outside.computeIfAbsent(root, _ -> fresh()) : root);
        } else if (!sources.contains(source)) {
          sources.add(source);
        }
      }
    }
    return found;
  }

  private Handover operands(Statement statement) {
    return new Handover(
        Operands.of(statement.expression()),
        timeline.start(statement),
        position -> plan.copyOperand(statement, position));
  }

  /** Values that are passed on at one time, some of them to be overwritten. */
  private final class Handover {
    private final List<Atom> values;
    private final int time;
    private final Consumer<Integer> planCopy;
    private final List<Atom> copied = new ArrayList<>();
    private final Set<Set<Root>> tried = Collections.newSetFromMap(new IdentityHashMap<>());

    Handover(List<Atom> values, int time, Consumer<Integer> planCopy) {
      this.values = values;
      this.time = time;
      this.planCopy = planCopy;
    }

    /** Takes a value's memory, or else a copy, and tells whether what it took is dense. */
    boolean take(int position) {
      Atom value = values.get(position);
      if (secure(value, roots(value))) {
        return dense.contains(value);
      }
      copy(position);
      return true;
    }

    /** Makes the memory the value's own, with copies on only some of the paths that lead here. */
    private boolean secure(Atom value, Set<Root> memory) {
      if (isLastUse(value, memory, time, copied)) {
        memory.forEach(root -> root.consumed = true);
        return true;
      }
      Join join = tried.add(memory) ? joins.get(memory) : null;
      if (join == null) {
        return false;
      }
      boolean taken = secure(value, join.taken());
      boolean skipped = secure(value, join.skipped());
      if (taken != skipped) {
        plan.copyOnPath(join.statement(), join.position(), skipped);
      }
      return taken || skipped;
    }

    void copy(int position) {
      planCopy.accept(position);
      copied.add(values.get(position));
    }
  }

  /**
   * Whether the array is ours, and is used once more, with nothing else in its memory used again.
   *
   * @param excused uses that do not count, because they move to before the time
   */
  private boolean isLastUse(Atom array, int time, List<Atom> excused) {
    return isLastUse(array, roots(array), time, excused);
  }

  private boolean isLastUse(Atom array, Set<Root> memory, int time, List<Atom> excused) {
    for (Root root : memory) {
      if (root.depth != depth) {
        return false;
      }
      // Within one depth the times that are asked about never go back.
      root.holders.removeIf(holder -> timeline.countUses(holder, time, List.of(), 1) == 0);
      for (Variable holder : root.holders) {
        int allowed = Collections.frequency(excused, holder) + (holder.equals(array) ? 1 : 0);
        if (timeline.countUses(holder, time, skipped, allowed + 1) > allowed) {
          return false;
        }
      }
    }
    return true;
  }

  private void repeated(Runnable action) {
    depth++;
    action.run();
    depth--;
  }

  private Set<Root> roots(Atom atom) {
    return roots.getOrDefault(atom, Set.of());
  }

  private void hold(Variable variable, Set<Root> memory) {
    if (variable.isArray()) {
      roots.put(variable, memory);
      memory.forEach(root -> root.holders.add(variable));
    }
  }

  private void share(Variable variable, Atom same) {
    hold(variable, roots(same));
    setDense(variable, dense.contains(same));
  }

  private void create(Variable variable, boolean isDense) {
    hold(variable, Set.of(fresh()));
    setDense(variable, isDense);
  }

  private void setDense(Variable variable, boolean isDense) {
    if (isDense && variable.isArray()) {
      dense.add(variable);
    }
  }

  private Root fresh() {
    return new Root(depth, false);
  }

  private static Root readOnly() {
    return new Root(Root.READ_ONLY, false);
  }
}
