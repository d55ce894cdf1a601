package dev.jera.differentiate;

import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.MIN;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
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
import dev.jera.core.Expression.Derivative.Mode;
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
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Forward mode: copies a function's body, with a tangent beside each active variable. */
final class Forward extends Rewriter {
  private final Request request;
  private final Algebra algebra;
  private final Activity activity;

  /** By original variable. */
  private final Map<Atom, Atom> tangents = new HashMap<>();

  /** Each accumulator's original results, which say which of its bins are active. */
  private final Map<Variable, List<Variable>> accumulators = new HashMap<>();

  /** Made outside their {@code Parallel}, since their neutral elements may be new arrays. */
  private final Map<Variable, Combiner> prefixCombiners = new HashMap<>();

  private Forward(Request request, Algebra out, Activity activity) {
    super(out);
    this.request = request;
    this.algebra = out;
    this.activity = activity;
  }

  /** Writes the function's application, and gives its results and then their tangents. */
  static List<Atom> differentiate(
      Request request, Algebra out, Lambda function, List<Atom> arguments, List<Atom> seeds) {
    // Custom adjoints say nothing about this direction.
    Lambda plain = new CustomAdjoints(out).lambda(function);
    var forward = new Forward(request, out, new Activity(plain.parameters(), plain.body()));
    forward.replace(plain.parameters(), arguments);
    Lists.<Atom, Atom>pairwise(plain.parameters(), seeds, forward.tangents::put);
    List<Atom> results = forward.inline(plain.body());
    return Lists.concat(results, Lists.map(plain.body().results(), forward::tangent));
  }

  private Atom tangent(Atom old) {
    return activity.has(old) ? requireNonNull(tangents.get(old)) : algebra.zero(type(old.type()));
  }

  private Variable tangentArray(Variable old) {
    return (Variable) tangent(old);
  }

  /** The tangents of the atoms that stand beside active models. */
  private List<Atom> tangents(List<? extends Atom> old, List<Variable> models) {
    return Lists.map(activity.<Atom>beside(models, old), this::tangent);
  }

  private List<Atom> duals(List<? extends Atom> old, List<Variable> models) {
    return Lists.concat(atoms(old), tangents(old, models));
  }

  private List<Variable> bindDuals(List<Variable> old) {
    var bound = new ArrayList<>(bind(old));
    for (Variable variable : Lists.filter(old, activity::has)) {
      bound.add(new Variable("d" + variable.name(), type(variable.type())));
      tangents.put(variable, bound.getLast());
    }
    return bound;
  }

  private Body dualBody(Body old, List<Variable> models) {
    return out.body(
        () -> {
          statements(old.statements());
          return duals(old.results(), models);
        });
  }

  @Override
  public void statement(Statement old) {
    List<Variable> results = old.results();
    switch (old.expression()) {
      case Operation operation -> operation(old, operation);
      case Check _, Blank _ -> super.statement(old);
      case Index index ->
          linear(old, () -> new Index(tangentArray(index.array()), subscripts(index.subscripts())));
      case Update update ->
          linear(
              old,
              () ->
                  new Update(
                      tangentArray(update.array()),
                      subscripts(update.subscripts()),
                      tangent(update.value())));
      case Transpose transpose ->
          linear(old, () -> new Transpose(tangentArray(transpose.array()), transpose.order()));
      case Reshape reshape ->
          linear(old, () -> new Reshape(tangentArray(reshape.array()), atoms(reshape.shape())));
      case Concatenate whole ->
          linear(
              old,
              () ->
                  new Concatenate(
                      Lists.map(whole.parts(), this::tangentArray), atom(whole.size())));
      case ArrayOf literal ->
          linear(
              old,
              () -> new ArrayOf(type(literal.row()), Lists.map(literal.rows(), this::tangent)));
      case Copy copy -> linear(old, () -> new Copy(tangentArray(copy.array())));
      case Opaque opaque -> linear(old, () -> new Opaque(tangent(opaque.value())));
      case If branch ->
          emit(
              results,
              new If(
                  atom(branch.condition()),
                  dualBody(branch.then(), results),
                  dualBody(branch.otherwise(), results)));
      case Loop loop -> emit(results, dualLoop(loop));
      case Call call -> call(old, call);
      case Parallel parallel -> dualParallel(parallel, results);
      case Prefix prefix ->
          emit(
              results,
              new Prefix(
                  variable(prefix.index()),
                  requireNonNull(prefixCombiners.get(old.result())),
                  duals(prefix.values(), results)));
      case Accumulate accumulate -> accumulate(accumulate, results);
      case Contribute contribute -> {
        List<Variable> bins = accumulators.get(contribute.handle());
        List<Atom> values =
            bins == null ? atoms(contribute.values()) : duals(contribute.values(), bins);
        emit(
            results,
            new Contribute(variable(contribute.handle()), atoms(contribute.indices()), values));
      }
      case Derivative _, CustomAdjoint _ ->
          throw new IllegalStateException("inner derivatives come first");
    }
  }

  private void emit(List<Variable> results, Expression dual) {
    out.emit(new Statement(bindDuals(results), dual));
  }

  /** An expression that is linear in its arrays does the same to their tangents. */
  private void linear(Statement old, Supplier<Expression> onTangents) {
    super.statement(old);
    Variable result = old.result();
    if (activity.has(result)) {
      tangents.put(result, out.let("d" + result.name(), type(result.type()), onTangents.get()));
    }
  }

  private void operation(Statement old, Operation operation) {
    super.statement(old);
    var partials = new Partials(algebra, (Operation) expression(operation), atom(old.result()));
    for (int k : activity.positions(operation.operands())) {
      if (Partials.exists(operation, k)) {
        Atom term = partials.scale(k, tangent(operation.operands().get(k)), operation.type());
        tangents.merge(old.result(), term, algebra::plus);
      }
    }
  }

  private Loop dualLoop(Loop old) {
    List<Atom> initial = duals(old.initial(), old.parameters());
    List<Variable> parameters = bindDuals(old.parameters());
    Loop.Form form =
        switch (old.form()) {
          case Loop.For(Variable index, Atom bound) -> new Loop.For(bind(index), atom(bound));
          case Loop.While(Variable condition) -> new Loop.While(variable(condition));
        };
    return new Loop(parameters, initial, form, dualBody(old.body(), old.parameters()));
  }

  private void call(Statement old, Call call) {
    List<Integer> varied = activity.positions(call.arguments());
    if (varied.isEmpty()) {
      super.statement(old);
      return;
    }
    List<Atom> seeds = Lists.map(varied, k -> tangent(call.arguments().get(k)));
    String derived = request.derive(call.function(), Mode.FORWARD, varied);
    emit(old.results(), new Call(derived, Lists.concat(atoms(call.arguments()), seeds)));
  }

  private void dualParallel(Parallel old, List<Variable> results) {
    for (Statement statement : old.statements()) {
      if (statement.expression() instanceof Prefix prefix) {
        prefixCombiners.put(statement.result(), dualCombiner(prefix.combiner()));
      }
    }
    List<List<Variable>> groups = old.bySink(results);
    List<Supplier<List<Sink>>> duals = Lists.zip(old.sinks(), groups, this::dualSink);
    List<Axis> axes = Lists.map(old.axes(), this::axis);
    var sinks = new ArrayList<Sink>();
    List<Statement> statements =
        out.scope(
            () -> {
              statements(old.statements());
              duals.forEach(dual -> sinks.addAll(dual.get()));
            });
    out.emit(
        new Statement(
            Lists.flatMap(groups, this::bindDuals),
            new Parallel(old.level(), axes, statements, sinks, old.origin())));
  }

  /** Writes what the sink needs outside its {@code Parallel} now, and the rest when asked. */
  private Supplier<List<Sink>> dualSink(Sink sink, List<Variable> results) {
    return switch (sink) {
      case Sink.Collect(Atom value, Type row) ->
          () -> Lists.map(duals(List.of(value), results), one -> new Sink.Collect(one, type(row)));
      case Sink.Reduce(Combiner combiner, List<Atom> values) -> {
        Combiner dual = dualCombiner(combiner);
        yield () -> List.of(new Sink.Reduce(dual, duals(values, results)));
      }
      case Sink.Scatter(Bins bins, List<Atom> indices, List<Atom> values) -> {
        Bins dual = dualBins(bins, results);
        yield () -> List.of(new Sink.Scatter(dual, atoms(indices), duals(values, results)));
      }
    };
  }

  private void accumulate(Accumulate old, List<Variable> results) {
    List<Variable> bins = results.subList(0, old.bins().arrays().size());
    List<Variable> others = Lists.drop(results, bins.size());
    accumulators.put(old.handle(), bins);
    var dual =
        new Accumulate(
            bind(old.handle()), dualBins(old.bins(), bins), dualBody(old.body(), others));
    out.emit(new Statement(Lists.concat(bindDuals(bins), bindDuals(others)), dual));
  }

  private Bins dualBins(Bins old, List<Variable> results) {
    List<Variable> arrays = Lists.map(duals(old.arrays(), results), Variable.class::cast);
    return new Bins(arrays, old.rank(), old.combiner().map(this::dualCombiner));
  }

  private Combiner dualCombiner(Combiner old) {
    List<Atom> neutral = duals(old.neutral(), old.left());
    if (Algebra.adds(old)) {
      // Written afresh, in the form that back ends recognise.
      return new Combiner(algebra.sum(Algebra.types(neutral)).operator(), neutral, true);
    }
    List<Variable> parameters = Lists.concat(bindDuals(old.left()), bindDuals(old.right()));
    Body body = dualBody(old.operator().body(), old.left());
    // Of equal extremes the first gives the tangent, as it takes the adjoint.
    boolean ordered =
        activity.hasAny(old.left())
            && Algebra.operator(old).filter(one -> one == MIN || one == MAX).isPresent();
    return new Combiner(new Lambda(parameters, body), neutral, old.commutative() && !ordered);
  }
}
